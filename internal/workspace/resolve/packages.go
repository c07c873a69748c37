package resolve

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

var (
	// conditions are tried in this order, which puts source before builds.
	conditions = []string{"source", "development", "bun", "import", "require", "node", "default"}
	// buildFolder matches the folder that a package's compiled files go to.
	buildFolder = regexp.MustCompile(`^(?:dist|build|lib|out|esm|cjs)/(?:(?:esm|cjs|es|lib|src|types|commonjs)/)?`)
	builtSuffix = regexp.MustCompile(`(?:\.d)?\.[cm]?[jt]s$`)
	// localVersion matches a dependency on a folder.
	localVersion = regexp.MustCompile(`^(?:file|link|portal):(.+)`)
)

func (r *Resolver) packageIn(dir string) *manifest.Package {
	return r.packages.get(dir, func() *manifest.Package {
		m, err := r.view.Package(dir)
		if m.Dir == "" || err != nil {
			return nil
		}
		return &m
	})
}

// Package returns the package.json that is nearest to a file, or an empty one.
func (r *Resolver) Package(path string) manifest.Package {
	for at := range disk.Upward(filepath.Dir(path)) {
		if m := r.packageIn(at); m != nil {
			return *m
		}
	}
	return manifest.Package{}
}

// IsModule reports whether Node takes a file for an ES module: by its extension, or else by its package's type.
func (r *Resolver) IsModule(path string) bool {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return true
	case ".cjs", ".cts":
		return false
	}
	return r.Package(path).Type == "module"
}

// isInstalled reports whether code in dir finds the package of a specifier in node_modules.
func (r *Resolver) isInstalled(dir, specifier string) bool {
	name, _ := splitPackage(specifier)
	for at := range disk.Upward(dir) {
		if r.isDir(filepath.Join(at, "node_modules", name)) {
			return true
		}
	}
	return false
}

// localPackage finds a package whose source is part of the project: the
// importer's own, a folder that it depends on, a member of its workspace, or one
// linked into node_modules.
func (r *Resolver) localPackage(dir, name string) *manifest.Package {
	for at := range disk.Upward(dir) {
		if m := r.packageIn(at); m != nil {
			if m.Name == name {
				return m
			}
			local := localVersion.FindStringSubmatch(cmp.Or(m.Dependencies[name], m.DevDependencies[name]))
			if local != nil {
				return r.packageIn(manifest.Path(at, local[1]))
			}
		}
		if m := r.members(at)[name]; m != nil {
			return m
		}
		if installed := filepath.Join(at, "node_modules", name); r.isDir(filepath.Join(at, "node_modules")) && r.isDir(installed) {
			target, err := filepath.EvalSymlinks(installed)
			if err != nil || slices.Contains(strings.Split(filepath.ToSlash(target), "/"), "node_modules") {
				return nil
			}
			return r.packageIn(target)
		}
	}
	return nil
}

// members lists, by name, the packages of the workspace whose root is dir.
func (r *Resolver) members(dir string) map[string]*manifest.Package {
	return r.workspaces.get(dir, func() map[string]*manifest.Package {
		var patterns []string
		if m := r.packageIn(dir); m != nil {
			patterns = m.Members()
		}
		patterns = append(patterns, r.view.Settings(filepath.Join(dir, "pnpm-workspace.yaml"))["packages"]...)
		members := map[string]*manifest.Package{}
		for _, pattern := range patterns {
			_ = doublestar.GlobWalk(ownFiles{os.DirFS(dir)}, filepath.ToSlash(filepath.Join(pattern, "package.json")), func(path string, _ fs.DirEntry) error {
				if m := r.packageIn(filepath.Join(dir, filepath.Dir(path))); m != nil {
					members[m.Name] = m
				}
				return nil
			}, doublestar.WithNoFollow())
		}
		return members
	})
}

// ownFiles hides node_modules from a ** pattern.
type ownFiles struct{ fs.FS }

func (o ownFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "node_modules" }), err
}

// entry resolves "." or "./sub" in a package.
func (r *Resolver) entry(m *manifest.Package, subpath string) string {
	exports, _ := m.Exports.(map[string]any)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(exports)), IsRelative) {
		exports = map[string]any{".": m.Exports}
	}
	if path := r.mapped(m, exports, subpath); path != "" {
		return path
	}
	targets := []string{subpath, "src/" + subpath}
	if subpath == "." {
		targets = []string{m.Source, m.Main, m.Module, m.Types, "index", "src/index"}
	}
	return r.firstSource(m, targets)
}

func (r *Resolver) mapped(m *manifest.Package, table map[string]any, name string) string {
	key, star, ok := match(table, name)
	if !ok {
		return ""
	}
	targets := targetsOf(table[key])
	for i := range targets {
		targets[i] = strings.ReplaceAll(targets[i], "*", star)
	}
	return r.firstSource(m, targets)
}

func targetsOf(value any) []string {
	var targets []string
	switch v := value.(type) {
	case string:
		targets = append(targets, v)
	case []any:
		for _, item := range v {
			targets = append(targets, targetsOf(item)...)
		}
	case map[string]any:
		for _, condition := range slices.Concat(conditions, slices.Sorted(maps.Keys(v))) {
			targets = append(targets, targetsOf(v[condition])...)
		}
	}
	return targets
}

// firstSource returns the first target that exists, or the source that it is
// built from.
func (r *Resolver) firstSource(m *manifest.Package, targets []string) string {
	for _, target := range targets {
		if target == "" {
			continue
		}
		for _, candidate := range append(r.builtFrom(m, target), filepath.Join(m.Dir, target)) {
			for _, path := range []string{candidate, filepath.Join(candidate, "index")} {
				if found := r.file(path); found != "" {
					return found
				}
			}
		}
	}
	return ""
}

func (r *Resolver) builtFrom(m *manifest.Package, target string) []string {
	stem := filepath.Join(m.Dir, builtSuffix.ReplaceAllString(target, ""))
	var sources []string
	if config := r.nearestConfig(m.Dir); config != nil && config.outDir != "" && config.rootDir != "" {
		if rest, ok := strings.CutPrefix(stem, config.outDir+string(filepath.Separator)); ok {
			sources = append(sources, filepath.Join(config.rootDir, rest))
		}
	}
	if relative, err := filepath.Rel(m.Dir, stem); err == nil && buildFolder.MatchString(filepath.ToSlash(relative)) {
		sources = append(sources, filepath.Join(m.Dir, buildFolder.ReplaceAllString(filepath.ToSlash(relative), "src/")))
	}
	return sources
}
