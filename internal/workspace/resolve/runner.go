package resolve

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/disk"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
)

// runnerConfig is what one config of vite, vitest or jest says of imports.
type runnerConfig struct {
	// root is the folder that its paths start from.
	root    string
	aliases []alias
	// moduleFolders are jest's moduleDirectories, then its modulePaths.
	moduleFolders []string
}

// alias replaces the part of a specifier that matches with a template, in which
// $1 stands for the pattern's first group.
type alias struct {
	pattern  *regexp.Regexp
	template string
}

// Script reads a JavaScript or JSON config, with the files beside it that it imports.
func (r *Resolver) Script(path string) manifest.Value {
	return r.view.Script(path, func(from, specifier string) (string, bool) {
		// Any other import could need the very aliases that are being read.
		if !IsRelative(specifier) {
			return "", false
		}
		found := r.relative(filepath.Dir(from), specifier)
		return found, found != ""
	})
}

// Settings reads a framework's config, with those that it imports.
func (r *Resolver) Settings(path, framework string) manifest.Settings {
	if slices.Contains(manifest.SourceExtensions, filepath.Ext(path)) {
		return r.Script(path).Settings()
	}
	settings := r.view.Settings(path)
	if filepath.Base(path) == "package.json" {
		settings, _ = settings.Under(framework)
	}
	return settings
}

// runnerConfigs lists the configs that may apply in dir, nearest first. A
// monorepo's tests may run from the package or from the top, so all count.
func (r *Resolver) runnerConfigs(dir string) []runnerConfig {
	return r.runners.get(dir, func() []runnerConfig {
		var configs []runnerConfig
		seen := map[[2]string]bool{}
		for _, call := range r.RunnerCalls(dir) {
			for _, path := range r.configFiles(dir, call) {
				key := [2]string{path, strings.Join(call.Values("--rootDir"), " ")}
				if !seen[key] {
					seen[key], configs = true, append(configs, r.readRunnerConfig(dir, path, call))
				}
			}
		}
		if parent := filepath.Dir(dir); parent != dir && !r.isRepository(dir) {
			configs = append(configs, r.runnerConfigs(parent)...)
		}
		return configs
	})
}

// RunnerCalls lists the ways that tests may be run in dir, the likeliest first: by its assay.toml,
// by its package's test script, by a bare call of each runner that has aliases, and by any other script.
func (r *Resolver) RunnerCalls(dir string) []manifest.Command {
	own := cmp.Or(r.packageIn(dir), &manifest.Package{})
	scripts := own.Scripts
	calls := slices.Concat(r.configuredCalls(dir, scripts), own.TestCalls())
	calls = append(calls, manifest.Command{Framework: manifest.Vitest}, manifest.Command{Framework: manifest.Jest})
	for _, script := range slices.Sorted(maps.Keys(scripts)) {
		calls = append(calls, manifest.Commands(dir, scripts[script], scripts)...)
	}
	return calls
}

// configuredCalls lists the calls in test.command of the assay.toml in dir.
func (r *Resolver) configuredCalls(dir string, scripts map[string]string) []manifest.Command {
	path := filepath.Join(dir, config.FileName)
	if !r.isFile(path) {
		return nil
	}
	text, _ := r.view.Text(path)
	own, err := config.Parse(path, []byte(text))
	if err != nil {
		return nil // That is reported where the project is found.
	}
	return manifest.Commands(dir, own.Test.Command, scripts)
}

// configFiles lists the config that a call in dir names, or else those that have the usual names.
func (r *Resolver) configFiles(dir string, call manifest.Command) (paths []string) {
	var names []string
	switch call.Framework {
	case manifest.Vitest:
		names = manifest.VitestConfigs
	case manifest.Jest:
		names = manifest.JestConfigs
		if m := r.packageIn(dir); m != nil && m.Jest != nil {
			names = append(slices.Clip(names), "package.json")
		}
	default:
		return nil
	}
	if named := call.ConfigFile(dir); named != "" {
		names = []string{named}
	}
	for _, name := range names {
		if path := manifest.Path(dir, name); r.isFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *Resolver) readRunnerConfig(dir, path string, call manifest.Command) runnerConfig {
	settings := r.Script(path)
	if filepath.Base(path) == "package.json" {
		settings = settings.Get(call.Framework)
	}
	// vite's aliases are built from the config's own place, wherever its root is.
	c := runnerConfig{root: filepath.Dir(path)}
	if call.Framework == manifest.Jest {
		c.root = call.Root(dir, path, settings.Settings())
	}
	for _, table := range settings.Find("alias").Items() {
		c.addViteAliases(table)
	}
	for _, mapping := range settings.Find("moduleNameMapper").Members() {
		// jest replaces the whole specifier, whatever part of it matches.
		c.add("^.*?(?:"+mapping.Key+").*$", mapping)
	}
	for _, folder := range settings.Find("moduleDirectories").Texts() {
		c.moduleFolders = append(c.moduleFolders, c.expandRoot(folder))
	}
	for _, folder := range settings.Find("modulePaths").Texts() {
		c.moduleFolders = append(c.moduleFolders, manifest.Path(c.root, c.expandRoot(folder)))
	}
	return c
}

func (c *runnerConfig) expandRoot(path string) string {
	return strings.Replace(path, manifest.RootToken, c.root+"/", 1)
}

// addViteAliases takes { "@": "./src" }, or one { find, replacement } of a list.
func (c *runnerConfig) addViteAliases(table manifest.Value) {
	finds := table.Get("find").Items()
	for _, find := range finds {
		if find.Kind == manifest.Pattern {
			c.add(find.Text, table.Get("replacement"))
		} else {
			c.addPrefix(find.Text, table.Get("replacement"))
		}
	}
	if len(finds) == 0 {
		for _, member := range table.Members() {
			c.addPrefix(member.Key, member)
		}
	}
}

func (c *runnerConfig) addPrefix(prefix string, targets manifest.Value) {
	pattern := regexp.MustCompile("^" + regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSuffix(prefix, "/"), "")) + "(/|$)")
	for _, target := range targets.Texts() {
		c.aliases = append(c.aliases, alias{pattern, strings.ReplaceAll(target, "$", "$$") + "${1}"})
	}
}

var groupUse = regexp.MustCompile(`\$(\d)`)

// add passes over a pattern that Go cannot compile, such as one with a look-ahead.
func (c *runnerConfig) add(pattern string, targets manifest.Value) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return
	}
	for _, target := range targets.Texts() {
		c.aliases = append(c.aliases, alias{compiled, groupUse.ReplaceAllString(target, "$${$1}")})
	}
}

// throughAliases returns the file that the first fitting alias leads to from dir, or "".
func (r *Resolver) throughAliases(configs []runnerConfig, dir, specifier string) string {
	for _, c := range configs {
		for _, a := range c.aliases {
			if !a.pattern.MatchString(specifier) {
				continue
			}
			target := c.expandRoot(a.pattern.ReplaceAllString(specifier, a.template))
			// vite takes "/src" from the root. A relative target is taken from
			// there too, unless it is made from a relative import.
			candidates := []string{manifest.Path(c.root, target), filepath.Join(c.root, target)}
			if IsRelative(specifier) && IsRelative(target) {
				candidates = nil
			}
			if path := cmp.Or(r.firstOf(candidates), r.unaliased(dir, target)); path != "" {
				return path
			}
		}
	}
	return ""
}

// inModuleFolders searches as jest does: for each name in turn, in dir and in each folder above it.
func (r *Resolver) inModuleFolders(c runnerConfig, dir, specifier string) string {
	name, _ := splitPackage(specifier)
	for at := range disk.Upward(dir) {
		for _, folder := range c.moduleFolders {
			path := manifest.Path(at, folder)
			if filepath.Base(path) == "node_modules" && r.isDir(filepath.Join(path, name)) {
				return ""
			}
			if found := r.fileOrFolder(filepath.Join(path, specifier)); found != "" {
				return found
			}
		}
		if r.isRepository(at) {
			break
		}
	}
	return ""
}
