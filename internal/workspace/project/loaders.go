package project

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"assay/internal/workspace/manifest"
)

// preloaded lists the programs, modules and Node options that a command starts its tests with.
func (p *Project) preloaded(c manifest.Command) []string {
	found := slices.Concat(c.NodeFlags, p.Settings["require"], p.Settings["loader"], p.Settings["import"], p.Settings["node-option"],
		c.Values("-n", "--node-option", "--import", "--loader", "--experimental-loader", "--require", "-r", "--experimental-strip-types", "--experimental-transform-types"))
	if c.Launcher != "" {
		found = append(found, c.Launcher)
	}
	if options := c.Getenv("NODE_OPTIONS"); options != "" {
		found = append(found, options)
	}
	return found
}

// compiler matches the names that compilers and their hooks go by: tsx, ts-node, tsimp, @swc-node/register.
var compiler = regexp.MustCompile(`(^|[\s=/"'])ts(x|m|imp|-[\w-]+)($|[\s/"'])|register`)

// CompilesTypeScript reports whether a test file's command has Node load a compiler.
// Without one, Node strips the types itself, and maps no names.
func (p *Project) CompilesTypeScript(testPath string) bool {
	return slices.ContainsFunc(p.preloaded(p.Command(testPath)), compiler.MatchString)
}

// checkNodeLoads makes sure that node:test or mocha can import the file, adding a loader
// that the project has if its test script names none.
func (p *Project) checkNodeLoads() error {
	c := &p.Commands[0]
	extension := filepath.Ext(p.origin)
	// Whatever is preloaded may bring a compiler.
	if len(p.preloaded(*c)) > 0 || LanguageOf(p.origin) == "" || slices.Contains([]string{".js", ".mjs", ".cjs"}, extension) {
		return nil
	}
	if p.HasPackage("tsx") {
		name := map[Framework]string{Node: "--import", Mocha: "--require"}[p.Framework]
		c.Flags = append(c.Flags, manifest.Flag{Name: name, Value: "tsx", Words: []manifest.Word{manifest.Quote(name), manifest.Quote("tsx")}})
		return nil
	}
	version := p.ask(p.Runtime, "--version")
	if !strings.HasSuffix(extension, "x") && semver.Compare(version, "v22.18.0") >= 0 {
		return nil
	}
	if p.Framework == Mocha {
		return &MissingError{TopicFramework, fmt.Sprintf("mocha in %s has no loader for %s files", p.Root, extension), "run `" + p.InstallCommand("tsx") + "` and add --require tsx to the test script"}
	}
	return &MissingError{
		TopicFramework, fmt.Sprintf("%s has no test framework, and Node %s cannot load %s files by itself", p.Root, version, extension),
		fmt.Sprintf("run `%s`, or `%s` to use node:test", p.InstallCommand("vitest"), p.InstallCommand("tsx")),
	}
}
