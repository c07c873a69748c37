package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

// tsconfig is a tsconfig.json or jsconfig.json with what it extends folded in.
type tsconfig struct {
	baseURL, outDir, rootDir string
	paths                    map[string][]string
	// pathsDir holds the file that declared paths.
	pathsDir   string
	references []string
}

// TSConfigs lists the configs that may govern a file: each tsconfig.json above it as far
// as the folder top, nearest first, and after each those that its references lead to.
func (r *Resolver) TSConfigs(file, top string) (found []string) {
	var add func(path string)
	add = func(path string) {
		config := r.configAt(path)
		if config == nil || slices.Contains(found, path) {
			return
		}
		found = append(found, path)
		for _, reference := range config.references {
			add(reference)
		}
	}
	for dir := range disk.Upward(filepath.Dir(file)) {
		if strings.HasPrefix(dir, top) {
			add(filepath.Join(dir, "tsconfig.json"))
		}
	}
	return found
}

// mappedPaths lists the paths that the nearest configuration gives to specifier.
func (r *Resolver) mappedPaths(dir, specifier string) []string {
	nearest := r.nearestConfig(dir)
	if nearest == nil {
		return nil
	}
	candidates := nearest.candidates(specifier)
	// A solution file holds no options itself: its references do.
	for _, reference := range nearest.references {
		if config := r.configAt(reference); config != nil {
			candidates = append(candidates, config.candidates(specifier)...)
		}
	}
	return candidates
}

func (c *tsconfig) candidates(specifier string) []string {
	var paths []string
	if key, star, ok := match(c.paths, specifier); ok {
		for _, target := range c.paths[key] {
			paths = append(paths, manifest.Path(cmp.Or(c.baseURL, c.pathsDir), strings.Replace(target, "*", star, 1)))
		}
	}
	if c.baseURL != "" {
		paths = append(paths, filepath.Join(c.baseURL, specifier))
	}
	return paths
}

func (r *Resolver) nearestConfig(dir string) *tsconfig {
	for at := range disk.Upward(dir) {
		for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
			if path := filepath.Join(at, name); r.isFile(path) {
				return r.configAt(path)
			}
		}
	}
	return nil
}

func (r *Resolver) configAt(path string) *tsconfig {
	return r.configs.get(path, func() *tsconfig { return r.config(path, nil) })
}

// config reads one file. extenders are the files that extend it, outermost first.
func (r *Resolver) config(path string, extenders []string) *tsconfig {
	file, ok := r.view.TSConfig(path)
	if !ok || slices.Contains(extenders, path) {
		return nil
	}
	extenders = append(slices.Clone(extenders), path)
	dir, config := filepath.Dir(path), &tsconfig{}
	for _, name := range manifest.Strings(file.Extends) {
		if base := r.config(r.configPath(dir, name), extenders); base != nil {
			config.override(base)
		}
	}
	expand := func(value string) string {
		return strings.Replace(value, "${configDir}", filepath.Dir(extenders[0]), 1)
	}
	folder := func(value string) string {
		if value == "" {
			return ""
		}
		return manifest.Path(dir, expand(value))
	}
	options := file.CompilerOptions
	for _, targets := range options.Paths {
		for i := range targets {
			targets[i] = expand(targets[i])
		}
	}
	config.override(&tsconfig{
		baseURL: folder(options.BaseURL), outDir: folder(options.OutDir), rootDir: folder(options.RootDir),
		paths: options.Paths, pathsDir: dir,
	})
	for _, reference := range file.References {
		config.references = append(config.references, r.configFile(manifest.Path(dir, reference.Path)))
	}
	return config
}

func (c *tsconfig) override(with *tsconfig) {
	c.baseURL, c.outDir, c.rootDir = cmp.Or(with.baseURL, c.baseURL), cmp.Or(with.outDir, c.outDir), cmp.Or(with.rootDir, c.rootDir)
	if with.paths != nil {
		c.paths, c.pathsDir = with.paths, with.pathsDir
	}
}

func (r *Resolver) configPath(dir, name string) string {
	if IsRelative(name) || filepath.IsAbs(name) {
		return r.configFile(manifest.Path(dir, name))
	}
	if pkg, subpath := splitPackage(name); r.localPackage(dir, pkg) != nil {
		return r.configFile(filepath.Join(r.localPackage(dir, pkg).Dir, subpath))
	}
	for at := range disk.Upward(dir) {
		if path := r.configFile(filepath.Join(at, "node_modules", name)); r.isFile(path) {
			return path
		}
	}
	return ""
}

func (r *Resolver) configFile(path string) string {
	switch {
	case r.isFile(path):
		return path
	case r.isFile(path + ".json"):
		return path + ".json"
	}
	return filepath.Join(path, "tsconfig.json")
}
