package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
)

// collection says which files the project's test command picks up. It has one
// selector for each of Project.Commands.
type collection []*selector

// selector matches paths from the project's root, with slashes. A file must
// match an include, lie in one of the folders, hold one of the filters, and
// match no exclude. Empty folders or filters allow all.
type selector struct {
	include, exclude []string
	// Expressions see the path with a leading slash.
	includeExprs, excludeExprs []string
	folders, filters           []string

	once    sync.Once
	yes, no []*regexp.Regexp
}

func (s *selector) matches(rel string) bool {
	s.once.Do(func() {
		s.yes, s.no = compileAll(s.includeExprs, s.include), compileAll(s.excludeExprs, s.exclude)
	})
	hit := func(re *regexp.Regexp) bool { return re.MatchString("/" + rel) }
	holds := func(folder string) bool { return folder == "." || rel == folder || strings.HasPrefix(rel, folder+"/") }
	passes := func(filter string) bool { return strings.Contains(rel, filter) }
	return slices.ContainsFunc(s.yes, hit) && !slices.ContainsFunc(s.no, hit) &&
		(len(s.folders) == 0 || slices.ContainsFunc(s.folders, holds)) &&
		(len(s.filters) == 0 || slices.ContainsFunc(s.filters, passes))
}

// add takes patterns that start from base. Those with a leading ! exclude.
func (s *selector) add(base string, globs ...string) {
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		glob = path.Join(base, strings.TrimPrefix(glob, manifest.RootToken))
		if negated {
			s.exclude = append(s.exclude, glob, glob+"/**")
		} else {
			s.include = append(s.include, glob)
		}
	}
}

func (s *selector) addExcludes(base string, globs []string) {
	for _, glob := range globs {
		s.add(base, "!"+glob)
	}
}

// addFilters takes command-line arguments that are parts of a path.
func (s *selector) addFilters(args []string) {
	for _, arg := range args {
		if cut := strings.IndexAny(arg, `*{([^$\`); cut >= 0 {
			arg = arg[:cut]
		}
		s.filters = append(s.filters, strings.TrimSuffix(strings.TrimPrefix(arg, "./"), "."))
	}
}

// Collects reports whether the project's test command would pick up a file at
// this path, as far as its settings can be read without running them.
func (p *Project) Collects(path string) bool { return p.collector(path) >= 0 }

// Runs reports whether the test command gets to the tests in a file that exists.
func (p *Project) Runs(path string) bool { return p.Collects(path) && p.Builds(path) }

// Command returns the one that picks up a test file, or else the first.
func (p *Project) Command(path string) manifest.Command { return p.Commands[p.CommandFor(path)] }

// CommandFor returns the index in Commands of the one that picks up a test file, or else 0.
func (p *Project) CommandFor(path string) int {
	if p.Language == Go && len(p.Commands) > 1 {
		return max(0, p.builder(path))
	}
	return max(0, p.collector(path))
}

func (p *Project) collector(path string) int {
	rel, ok := relative(p.Root, path)
	if !ok {
		return -1
	}
	return slices.IndexFunc(p.collection, func(s *selector) bool { return s.matches(rel) })
}

const anyScript = "?([cm])[jt]s?(x)"

// orDefaults returns globs, with the defaults when there are none or they are asked for.
func orDefaults(globs []string, defaults ...string) []string {
	if len(globs) == 0 || slices.Contains(globs, manifest.Defaults) {
		return append(slices.DeleteFunc(slices.Clone(globs), func(g string) bool { return g == manifest.Defaults }), defaults...)
	}
	return globs
}

func (p *Project) nodeSelector(c manifest.Command, file string, settings manifest.Settings) *selector {
	s := &selector{}
	// folder returns the first of the named folders, from the root.
	folder := func(from string, names ...[]string) string {
		rel, _ := relative(p.Root, manifest.Path(from, append(slices.Concat(names...), ".")[0]))
		return rel
	}
	switch p.Framework {
	case Vitest:
		base := folder(c.Root(p.Root, file, settings), c.Values("--dir"), settings["test.dir"])
		s.add(base, orDefaults(slices.Concat(settings["test.include"], settings["test.projects.test.include"]), "**/*.{test,spec}."+anyScript)...)
		s.addExcludes(base, slices.Concat(settings["test.exclude"], c.Values("--exclude")))
		s.addFilters(c.Paths)
	case Jest:
		p.selectJest(s, c, settings, folder(c.Root(p.Root, file, settings)))
	case Mocha:
		p.selectMocha(s, c, settings)
	case Bun:
		s.add(folder(p.Root, settings["test.root"]), "**/*{.,_}{test,spec}."+anyScript)
		s.addExcludes(".", settings["test.pathIgnorePatterns"])
		s.addFilters(c.Paths)
	case Node:
		for _, arg := range orDefaults(c.Paths, ".") {
			if strings.ContainsAny(arg, "*{") || LanguageOf(arg) != "" {
				s.add(".", arg)
				continue
			}
			s.add(arg, "**/{*.test,*-test,*_test,test-*,test}.?([cm])[jt]s", "**/test/**/*.?([cm])[jt]s")
			if path.Base(arg) == "test" {
				s.add(arg, "**/*.?([cm])[jt]s")
			}
		}
	}
	return s
}

func (p *Project) selectJest(s *selector, c manifest.Command, settings manifest.Settings, base string) {
	values := func(key string) []string {
		return slices.Concat(c.Values("--"+key), settings[key], settings["projects."+key])
	}
	exprs := func(key string) []string {
		list := values(key)
		for i := range list {
			list[i] = strings.ReplaceAll(list[i], manifest.RootToken, "^"+regexp.QuoteMeta(strings.TrimSuffix(path.Join("/", base), "/")))
		}
		return list
	}
	s.includeExprs = exprs("testRegex")
	if len(compileAll(s.includeExprs, nil)) == 0 {
		s.add(base, orDefaults(values("testMatch"), "**/__tests__/**/*."+anyScript, "**/?(*.)+(spec|test)."+anyScript)...)
	}
	s.excludeExprs = exprs("testPathIgnorePatterns")
	for _, root := range orDefaults(values("roots"), ".") {
		s.folders = append(s.folders, path.Join(base, strings.TrimPrefix(root, manifest.RootToken)))
	}
	if c.Launcher != "" {
		s.folders = []string{"src"}
	}
	s.addFilters(slices.Concat(c.Paths, c.Values("--testPathPattern", "--testPathPatterns")))
}

func (p *Project) selectMocha(s *selector, c manifest.Command, settings manifest.Settings) {
	extensions := strings.Join(orDefaults(slices.Concat(c.Values("--extension"), settings["extension"]), "js,cjs,mjs"), ",")
	names := "*.{" + strings.ReplaceAll(strings.TrimPrefix(extensions, "."), ",.", ",") + "}"
	if len(c.Values("--recursive")) > 0 || settings.Get("recursive") == "true" {
		names = "**/" + names
	}
	for _, spec := range orDefaults(slices.Concat(c.Paths, c.Values("--spec"), settings["spec"]), "test") {
		if strings.ContainsAny(spec, "*{") || LanguageOf(spec) != "" {
			s.add(".", spec)
		} else if disk.IsFile(manifest.Path(p.Root, spec+".js")) && !disk.IsFolder(manifest.Path(p.Root, spec)) {
			s.add(".", spec+".js")
		} else {
			s.add(spec, names)
		}
	}
	s.addExcludes(".", slices.Concat(c.Values("--ignore", "--exclude"), settings["ignore"], settings["exclude"]))
}

// NamesItsSuites reports whether pytest's settings say which classes it collects.
func (p *Project) NamesItsSuites() bool { return p.Settings.Get("python_classes") != "" }

// PytestOptions returns the project's call of pytest, with the flags that its settings add.
func (p *Project) PytestOptions() manifest.Command {
	return p.Settings.WithAddedOptions(p.Root, p.Commands[0])
}

// pytestSelector picks the files with some names that a call reaches. Its settings are in dir.
func (p *Project) pytestSelector(c manifest.Command, dir string, names []string) *selector {
	s := &selector{}
	folders := c.Paths
	if len(folders) == 0 && dir == p.Root {
		folders = p.Settings.Words("testpaths")
	}
	for _, folder := range orDefaults(folders, ".") {
		if LanguageOf(folder) == Python {
			s.add(".", folder)
			continue
		}
		for _, name := range names {
			s.add(folder, "**/"+name)
		}
	}
	for _, name := range p.Settings.Words("norecursedirs") {
		s.add("**", "!"+name)
	}
	s.addExcludes(".", p.Settings.WithAddedOptions(p.Root, c).Values("--ignore", "--ignore-glob"))
	return s
}
