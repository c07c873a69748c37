package resolve

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// npmPackage is a package.json.
type npmPackage struct {
	Name, Source, Module, Main, Types string
	Exports, Workspaces               any
	Imports                           map[string]any

	dir string
}

var (
	// conditions are tried in this order, which puts source before builds.
	conditions = []string{"source", "development", "bun", "import", "require", "node", "default"}
	// buildFolder matches the folder that a package's compiled files go to.
	buildFolder  = regexp.MustCompile(`^(?:dist|build|lib|out|esm|cjs)/(?:(?:esm|cjs|es|lib|src|types|commonjs)/)?`)
	builtSuffix  = regexp.MustCompile(`(?:\.d)?\.[cm]?[jt]s$`)
	pnpmPackages = regexp.MustCompile(`(?m)^\s*-\s*["']?([^"'\s#]+)`)
)

func (r *Resolver) manifestIn(dir string) *npmPackage {
	return r.manifests.get(dir, func() *npmPackage {
		m := &npmPackage{dir: dir}
		if !r.readJSON(filepath.Join(dir, "package.json"), m) {
			return nil
		}
		return m
	})
}

func (r *Resolver) nearestManifest(dir string) *npmPackage {
	for at := range upward(dir) {
		if m := r.manifestIn(at); m != nil {
			return m
		}
	}
	return nil
}

// localPackage finds a package whose source is part of the project: the
// importer's own, a member of its workspace, or one linked into node_modules.
func (r *Resolver) localPackage(dir, name string) *npmPackage {
	for at := range upward(dir) {
		if m := r.manifestIn(at); m != nil && m.Name == name {
			return m
		}
		if m := r.members(at)[name]; m != nil {
			return m
		}
		if installed := filepath.Join(at, "node_modules", name); r.isDir(filepath.Join(at, "node_modules")) && r.isDir(installed) {
			target, err := filepath.EvalSymlinks(installed)
			if err != nil || slices.Contains(strings.Split(filepath.ToSlash(target), "/"), "node_modules") {
				return nil
			}
			return r.manifestIn(target)
		}
	}
	return nil
}

// members lists, by name, the packages of the workspace whose root is dir.
func (r *Resolver) members(dir string) map[string]*npmPackage {
	return r.workspaces.get(dir, func() map[string]*npmPackage {
		var patterns []string
		if m := r.manifestIn(dir); m != nil {
			patterns = stringsIn(m.Workspaces)
			if nested, ok := m.Workspaces.(map[string]any); ok {
				patterns = stringsIn(nested["packages"])
			}
		}
		text, _ := os.ReadFile(filepath.Join(dir, "pnpm-workspace.yaml"))
		for _, m := range pnpmPackages.FindAllSubmatch(text, -1) {
			patterns = append(patterns, string(m[1]))
		}
		members := map[string]*npmPackage{}
		for _, pattern := range patterns {
			_ = doublestar.GlobWalk(ownFiles{os.DirFS(dir)}, filepath.ToSlash(filepath.Join(pattern, "package.json")), func(path string, _ fs.DirEntry) error {
				if m := r.manifestIn(filepath.Join(dir, filepath.Dir(path))); m != nil {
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
func (r *Resolver) entry(m *npmPackage, subpath string) string {
	exports, _ := m.Exports.(map[string]any)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(exports)), isRelative) {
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

func (r *Resolver) mapped(m *npmPackage, table map[string]any, name string) string {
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
func (r *Resolver) firstSource(m *npmPackage, targets []string) string {
	for _, target := range targets {
		if target == "" {
			continue
		}
		for _, candidate := range append(r.builtFrom(m, target), filepath.Join(m.dir, target)) {
			for _, path := range []string{candidate, filepath.Join(candidate, "index")} {
				if found := r.file(path); found != "" {
					return found
				}
			}
		}
	}
	return ""
}

func (r *Resolver) builtFrom(m *npmPackage, target string) []string {
	stem := filepath.Join(m.dir, builtSuffix.ReplaceAllString(target, ""))
	var sources []string
	if config := r.nearestConfig(m.dir); config != nil && config.outDir != "" && config.rootDir != "" {
		if rest, ok := strings.CutPrefix(stem, config.outDir+string(filepath.Separator)); ok {
			sources = append(sources, filepath.Join(config.rootDir, rest))
		}
	}
	if relative, err := filepath.Rel(m.dir, stem); err == nil && buildFolder.MatchString(filepath.ToSlash(relative)) {
		sources = append(sources, filepath.Join(m.dir, buildFolder.ReplaceAllString(filepath.ToSlash(relative), "src/")))
	}
	return sources
}
