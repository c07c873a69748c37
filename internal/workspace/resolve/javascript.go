package resolve

import (
	"path/filepath"
	"slices"
	"strings"
)

var (
	extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".json", ".vue", ".svelte"}
	// sourcesOf maps the extension that an import spells to those of its source.
	sourcesOf = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
)

// JavaScript returns the project's own file that the file from means by
// specifier. It reports false for a built-in, a package installed from a
// registry, and anything that it cannot find.
func (r *Resolver) JavaScript(from, specifier string) (string, bool) {
	return r.JavaScriptFor(from, from, specifier)
}

// JavaScriptFor is JavaScript for a file that is loaded on behalf of another,
// whose runner applies its own aliases to the files of every package.
func (r *Resolver) JavaScriptFor(entry, from, specifier string) (string, bool) {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir, configs := filepath.Dir(from), r.runnerConfigs(filepath.Dir(entry))
	if path := r.throughAliases(configs, dir, specifier); path != "" {
		return path, true
	}
	if path := r.unaliased(dir, specifier); path != "" {
		return path, true
	}
	if specifier == "" || IsRelative(specifier) || IsBuiltin(specifier) {
		return "", false
	}
	for _, c := range configs {
		if path := r.inModuleFolders(c, dir, specifier); path != "" {
			return path, true
		}
	}
	return "", false
}

// unaliased resolves as TypeScript and Node do.
func (r *Resolver) unaliased(dir, specifier string) string {
	switch {
	case IsRelative(specifier):
		return r.relative(dir, specifier)
	case filepath.IsAbs(specifier):
		return r.fileOrFolder(filepath.Clean(specifier))
	case specifier == "" || strings.Contains(specifier, ":"):
		return ""
	}
	if path := r.firstOf(r.mappedPaths(dir, specifier)); path != "" {
		return path
	}
	if strings.HasPrefix(specifier, "#") {
		own := r.Package(filepath.Join(dir, "package.json"))
		return r.mapped(&own, own.Imports, specifier)
	}
	name, subpath := splitPackage(specifier)
	if m := r.localPackage(dir, name); m != nil {
		return r.entry(m, subpath)
	}
	return ""
}

func (r *Resolver) relative(dir, specifier string) string {
	path, base := filepath.Join(dir, specifier), filepath.Base(specifier)
	if strings.HasSuffix(specifier, "/") || base == "." || base == ".." {
		return r.folder(path)
	}
	return r.fileOrFolder(path)
}

func (r *Resolver) firstOf(candidates []string) string {
	for _, candidate := range candidates {
		if path := r.fileOrFolder(candidate); path != "" {
			return path
		}
	}
	return ""
}

var builtins = strings.Fields(`assert async_hooks buffer bun child_process cluster console constants crypto dgram
	diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
	querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib`)

// IsBuiltin reports whether a specifier names a module of the runtime.
func IsBuiltin(specifier string) bool {
	head, _, _ := strings.Cut(specifier, "/")
	return strings.HasPrefix(head, "node:") || strings.HasPrefix(head, "bun:") || slices.Contains(builtins, head)
}

// Canonical returns the one spelling of a module that has two, such as "fs" for "node:fs". A module
// that exists only with the prefix keeps it, as a package may have its name.
func Canonical(specifier string) string {
	if bare := strings.TrimPrefix(specifier, "node:"); IsBuiltin(bare) {
		return bare
	}
	return specifier
}

// IsRelative reports whether a specifier starts from the folder of the file that has it.
func IsRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// PackageName returns the package that a specifier leads into, such as "@scope/name".
func PackageName(specifier string) string {
	name, _ := splitPackage(specifier)
	return name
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
	if (r.takesData || slices.Contains(extensions, ext)) && r.isFile(path) {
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
	if m := r.packageIn(dir); m != nil {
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
