package project

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// setUpKeys are the settings that name files for a runner to load before the tests.
var setUpKeys = map[Framework][]string{
	Vitest: {"test.setupFiles", "test.globalSetup", "test.projects.test.setupFiles", "test.projects.test.globalSetup"},
	Jest: {
		"setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "testEnvironment",
		"projects.setupFiles", "projects.setupFilesAfterEnv", "projects.globalSetup", "projects.globalTeardown",
	},
	Mocha: {"require", "file"},
	Bun:   {"test.preload"},
}

// setUpFlags do the same on a command line.
var setUpFlags = []string{"-r", "--require", "--import", "--preload", "--file", "--setupFiles", "--setupFilesAfterEnv", "--globalSetup"}

// setUpOf lists the set-up files of one command, whose settings are in file.
func (p *Project) setUpOf(resolver *resolve.Resolver, c manifest.Command, file string, settings manifest.Settings) (paths []string) {
	names := c.Values(setUpFlags...)
	for _, key := range setUpKeys[p.Framework] {
		names = append(names, settings[key]...)
	}
	root := c.Root(p.Root, file, settings)
	for _, name := range names {
		// A name that is no file of the project is a package's.
		path := manifest.Path(root, strings.Replace(name, manifest.RootToken, "./", 1))
		if found, ok := resolver.JavaScript(filepath.Join(root, "package.json"), path); ok {
			paths = append(paths, found)
		}
	}
	return paths
}

// SetUpPackages lists the folders of the installed packages that the runner's settings name for set-up.
func (p *Project) SetUpPackages() (folders []string) {
	for _, key := range setUpKeys[p.Framework] {
		for _, name := range p.Settings[key] {
			_, inner, isPath := strings.Cut(name, "node_modules/")
			if isPath {
				name = inner
			}
			if file := p.inNodeModules(resolve.PackageName(name) + "/package.json"); file != "" && !strings.HasPrefix(name, ".") {
				folders = append(folders, filepath.Dir(file))
			}
		}
	}
	return folders
}

// IsSetUpIn is IsSetUp for another view of the files, and for any of the calls that it has.
func (p *Project) IsSetUpIn(view manifest.View, path string) bool {
	resolver := resolve.Over(view)
	calls := append(p.ownCalls(resolver.RunnerCalls(p.Root)), manifest.Command{Framework: string(p.Framework)})
	return slices.ContainsFunc(calls, func(c manifest.Command) bool {
		// The settings may have had another of their usual names.
		names := append([]string{"package.json", cmp.Or(c.ConfigFile(p.Root), p.FrameworkConfig)}, configNames[p.Framework]...)
		return slices.ContainsFunc(names, func(name string) bool {
			file := manifest.Path(p.Root, name)
			return slices.Contains(p.setUpOf(resolver, c, file, resolver.Settings(file, c.Framework)), path)
		})
	})
}

// SetUp lists the files of the project that the runner loads before the tests.
func (p *Project) SetUp() []string { return p.setUp }

// IsSetUp reports whether the runner's settings have it load a file before the tests.
func (p *Project) IsSetUp(path string) bool { return slices.Contains(p.setUp, path) }

// WithoutSetUp returns the project as it would be if its settings named no set-up file.
func (p *Project) WithoutSetUp() *Project {
	plain := *p
	plain.setUp = nil
	return &plain
}

// helperName matches a folder, or a file less its extension, that is named for helping tests.
var helperName = regexp.MustCompile(`(?i)(^|[._-])(test(ing)?[._-]?(utils?|helpers?|support|setup|fixtures?)|setup[._-]?tests?)$|\.(mock|fixture)s?$|^cypress$`)

// IsHelper reports whether a file's name, or a folder's, says that it serves tests.
func (p *Project) IsHelper(path string) bool {
	rel, ok := relative(p.Root, strings.TrimSuffix(path, filepath.Ext(path)))
	return ok && slices.ContainsFunc(segments(rel), func(name string) bool {
		// The pattern is slow to fail, and this is asked of every file.
		name = strings.ToLower(name)
		isCandidate := strings.Contains(name, "test") || strings.Contains(name, ".") || name == "cypress"
		return isCandidate && helperName.MatchString(name)
	})
}

// HelpsGoTests reports whether a Go file serves the tests of other packages.
func (p *Project) HelpsGoTests(path string, text []byte) bool {
	return p.Language == Go && (p.IsHelper(path) || p.importsTestLibrary(path, text))
}

// testLibraries are those that only test code imports.
var testLibraries = map[Language]*regexp.Regexp{
	Go:         regexp.MustCompile(`^testing$`),
	Python:     regexp.MustCompile(`^_?pytest(\.|$)`),
	JavaScript: regexp.MustCompile(`^(vitest|@jest/globals|(bun|node):test|chai|sinon|@testing-library/.+|@vue/test-utils|@playwright/test)$`),
}

// importsTestLibrary reports whether a file exists to help tests, though its name
// does not say so. It does not if the project is itself an extension of that library.
func (p *Project) importsTestLibrary(path string, text []byte) bool {
	head, isLibrary := text[:min(len(text), headSize)], testLibraries[p.Language].MatchString
	// Few files pass the first look, so few pay for parsing.
	if p.extendsTests || !slices.ContainsFunc(resolve.Specifiers(path, string(head)), isLibrary) {
		return false
	}
	return slices.ContainsFunc(syntax.Imports(context.Background(), path, head), isLibrary)
}

// migration matches what Django, Alembic, Knex, TypeORM, goose and their like
// run once, in the order of their names.
var migration = regexp.MustCompile(`/(migrations?|migrate|seeds|seeders)/(Migration)?\d+[_.-][^/]*$|/\d{12,}[_-][^/]*$|` +
	`/(migrations?|alembic)/(versions/.*|env)\.py$`)

// IsMigration reports whether a file's path or first lines say that it is one
// step in the history of a database.
func (p *Project) IsMigration(path string, text []byte) bool {
	rel, _ := relative(p.Workspace, path)
	// Alembic's revisions may be in a folder of any name.
	isRevision := p.Language == Python && bytes.Contains(text[:min(len(text), headSize)], []byte("\ndown_revision"))
	return isRevision || migration.MatchString("/"+rel)
}
