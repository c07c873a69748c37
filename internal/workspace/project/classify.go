package project

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
)

var (
	generatedName = regexp.MustCompile(`\.d\.[cm]?ts$|[.-](min|bundle)\.[cm]?js$|_pb2(_grpc)?\.py$|\.pb(\.gw)?\.go$|[._]generated\.\w+$|\.gen\.\w+$`)
	generatedMark = regexp.MustCompile(`(?im)^\s*(//|#|/?\*+|""").*(@generated|generated.*do not (edit|modify)|do not (edit|modify).*generated|file (is|was) (auto-?|automatically )generated)`)
	// Django and Alembic write these, and no module can import one by its name.
	djangoMigration = regexp.MustCompile(`/(migrations|versions)/\d\w*\.py$`)
	toolingName     = regexp.MustCompile(`^\.|\.(config|stories|story|bench)\.([cm]?[jt]sx?|svelte|vue)$|` +
		`^(jest|vitest|vite|webpack|rollup|karma|wdio|protractor)\.[\w.-]+\.[cm]?[jt]s$|^(?i:gulpfile|gruntfile|knexfile|dangerfile)\.|` +
		`^gatsby-(config|node)\.|^(setup|noxfile|manage|fabfile|dodo|locustfile|hatch_build|versioneer|gunicorn[._]conf)\.py$|^(_.*|magefile)\.go$`)
)

// sphinxConfig has too plain a name to go by that alone.
var sphinxConfig = regexp.MustCompile(`/docs?/(source/)?conf\.py$`)

func isToolingFile(path string) bool {
	return toolingName.MatchString(filepath.Base(path)) || sphinxConfig.MatchString(filepath.ToSlash(path))
}

// testCodeFolder is wider than isTestFolder: it takes in folders that no new test should go to.
var testCodeFolder = regexp.MustCompile(`^(tests?|__tests?__|__mocks__|__fixtures__|e2e|tests[_-]\w+|\w+[_-]tests)$`)

// HoldsTestCode reports whether a folder's name says that all in it serves tests.
func HoldsTestCode(name string) bool { return testCodeFolder.MatchString(name) }

func isTestFolder(name string) bool {
	return name == "test" || name == "tests" || name == "__tests__"
}

// IsTest reports whether a file is test code: one that the framework collects,
// or support such as conftest.py, a set-up file and whatever lies in a folder of tests.
func (p *Project) IsTest(path string) bool {
	if LanguageOf(path) != p.Language {
		return false
	}
	if p.IsSetUp(path) {
		return true
	}
	if patterns := p.Config.Test.Patterns; len(patterns) > 0 && p.Language != Go {
		return p.Config.Matches(patterns, path)
	}
	if manifest.HasTestName(path) || p.Language == Go {
		return manifest.HasTestName(path)
	}
	rel, ok := relative(p.Root, filepath.Dir(path))
	if ok && slices.ContainsFunc(segments(rel), HoldsTestCode) || p.IsHelper(path) {
		return true
	}
	// A project that collects every module, for its doctests, still has sources.
	return !slices.Contains(p.Settings.Words("python_files"), "*.py") && p.Collects(path)
}

// IsGenerated reports whether a file's name or first lines say that a program wrote it.
func IsGenerated(path string, text []byte) bool {
	head := strings.ToLower(string(text[:min(len(text), headSize)]))
	return generatedName.MatchString(filepath.Base(path)) || djangoMigration.MatchString(filepath.ToSlash(path)) ||
		strings.Contains(head, "generated") && generatedMark.MatchString(head)
}

// headSize leaves room for a licence above the mark of a generated file.
const headSize = 2048

// IsSource reports whether a file is a component, or one that SourceFiles, called
// on the project's root, would list. The file need not exist.
func (p *Project) IsSource(path string) bool {
	// A dependency has a manifest of its own, and so is its own root.
	installed := slices.ContainsFunc(segments(filepath.ToSlash(p.Root)), func(name string) bool { return name == "node_modules" || name == "site-packages" })
	return !installed && IsListed(p.Root, path, false) && p.IsOwnSource(path, []byte(readHead(path, headSize)))
}

// IsOwnSource is IsSource for a file that CodeFiles listed, given the start of
// its text. It reads nothing.
func (p *Project) IsOwnSource(path string, text []byte) bool {
	switch {
	case LanguageOf(path) != p.Language || p.Config.IsIgnored(path):
		return false
	case isToolingFile(path) || IsGenerated(path, text) || p.IsMigration(path, text):
		return false
	case p.Language == Go && p.IsHelper(path):
		// It is no test code to the go command, which builds it as any package.
		return false
	}
	return !p.IsTest(path) && !p.importsTestLibrary(path, text)
}

// SourceFiles lists the files under dir that deserve tests, as real paths in
// order. It leaves out tests, tool settings, generated and vendored code, what
// git or assay.toml ignores, and components, which assay cannot load.
// Only a mistake in assay.toml or an unreadable dir is an error.
func SourceFiles(dir string) ([]string, error) {
	files, _, err := CodeFiles(RealPath(dir))
	if err != nil {
		return nil, err
	}
	var sources []string
	var cache Cache
	for _, file := range slices.DeleteFunc(files, syntax.IsComponent) {
		p, err := cache.Locate(file)
		if _, isMistake := errors.AsType[*config.Error](err); isMistake {
			return nil, err
		}
		// A file whose project is broken is listed, so that its user hears why.
		if err != nil && !manifest.HasTestName(file) && !isToolingFile(file) || err == nil && p.IsOwnSource(file, []byte(readHead(file, headSize))) {
			sources = append(sources, file)
		}
	}
	return sources, nil
}

// TestFiles lists the project's test code, without that of projects nested in it.
func (p *Project) TestFiles() []string {
	return slices.DeleteFunc(p.Files(), func(file string) bool { return !p.IsTest(file) })
}

// Files lists the project's own files in its language.
func (p *Project) Files() []string {
	files, _, _ := CodeFiles(p.Root)
	cache := Cache{Options: Options{Config: p.Config}}
	return slices.DeleteFunc(files, func(file string) bool {
		if LanguageOf(file) != p.Language {
			return true
		}
		if cache.anchor(filepath.Dir(file)) == cache.anchor(p.Root) {
			return false
		}
		owner, err := cache.Locate(file)
		return err != nil || owner.Root != p.Root
	})
}
