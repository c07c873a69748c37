package resolve

import (
	"path/filepath"
	"slices"
	"strings"
)

var (
	extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".json"}
	// sourcesOf maps the extension that an import spells to those of its source.
	sourcesOf = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
)

// JavaScript returns the project's own file that the file from means by
// specifier. It reports false for a built-in, a package installed from a
// registry, and anything that it cannot find.
func (r *Resolver) JavaScript(from, specifier string) (string, bool) {
	path := r.javascript(filepath.Dir(from), specifier)
	return path, path != ""
}

func (r *Resolver) javascript(dir, specifier string) string {
	specifier, _, _ = strings.Cut(specifier, "?")
	switch {
	case specifier == "" || strings.Contains(specifier, ":"):
		return ""
	case isRelative(specifier):
		path := filepath.Join(dir, specifier)
		if base := filepath.Base(specifier); strings.HasSuffix(specifier, "/") || base == "." || base == ".." {
			return r.folder(path)
		}
		return r.fileOrFolder(path)
	case filepath.IsAbs(specifier):
		return r.fileOrFolder(specifier)
	}
	for _, candidate := range r.aliased(dir, specifier) {
		if path := r.fileOrFolder(candidate); path != "" {
			return path
		}
	}
	if strings.HasPrefix(specifier, "#") {
		if own := r.nearestManifest(dir); own != nil {
			return r.mapped(own, own.Imports, specifier)
		}
		return ""
	}
	name, subpath := splitPackage(specifier)
	if m := r.localPackage(dir, name); m != nil {
		return r.entry(m, subpath)
	}
	return ""
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func splitPackage(specifier string) (name, subpath string) {
	parts := strings.Split(specifier, "/")
	count := 1
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		count = 2
	}
	return strings.Join(parts[:count], "/"), strings.Join(append([]string{"."}, parts[count:]...), "/")
}

func (r *Resolver) fileOrFolder(path string) string {
	if found := r.file(path); found != "" {
		return found
	}
	return r.folder(path)
}

// file prefers TypeScript source to the JavaScript built from it.
func (r *Resolver) file(path string) string {
	ext := filepath.Ext(path)
	stem := strings.TrimSuffix(path, ext)
	for _, source := range sourcesOf[ext] {
		if r.isFile(stem + source) {
			return stem + source
		}
	}
	if slices.Contains(extensions, ext) && r.isFile(path) {
		return path
	}
	for _, added := range extensions {
		if r.isFile(path + added) {
			return path + added
		}
	}
	if ext == ".js" && r.isFile(stem+".d.ts") {
		return stem + ".d.ts"
	}
	return ""
}

func (r *Resolver) folder(dir string) string {
	if m := r.manifestIn(dir); m != nil {
		return r.entry(m, ".")
	}
	return r.file(filepath.Join(dir, "index"))
}

// match returns the key that fits name best, as tsconfig paths and package
// exports both choose, and the text that its * stands for.
func match[T any](patterns map[string]T, name string) (key, star string, ok bool) {
	if _, exact := patterns[name]; exact {
		return name, "", true
	}
	longest := -1
	for pattern := range patterns {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		fits := wild && len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if fits && (len(prefix) > longest || len(prefix) == longest && len(pattern) > len(key)) {
			key, star, longest = pattern, name[len(prefix):len(name)-len(suffix)], len(prefix)
		}
	}
	return key, star, longest >= 0
}
