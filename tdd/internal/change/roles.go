package change

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/tests"
	"assay/internal/workspace/project"
)

// Role is what a file is to the gate.
type Role uint8

// The roles.
const (
	// Other is documentation, assets, and code that is generated or ignored.
	Other Role = iota
	Source
	// Test is a file of tests, or code that supports them.
	Test
	// Data is a snapshot, a golden file or a fixture.
	Data
	// Config decides how code is built or tested.
	Config
)

var (
	lockName   = regexp.MustCompile(`(^|[.-])lockb?(\.json|\.yaml)?$|^go\.(work\.)?sum$`)
	dataPath   = regexp.MustCompile(`/(testdata|__snapshots__|__file_snapshots__|__fixtures__)/|\.(snap|snapshot|ambr|golden)$`)
	dataName   = regexp.MustCompile(`[^/]\.(json|ya?ml|csv|tsv|txt|xml|html|toml|out)$`)
	backupName = regexp.MustCompile(`(~|\.(bak|orig|rej|old|swp|tmp))$`)
	litterName = regexp.MustCompile(`^(node_modules|__pycache__|\.venv|\.(pytest|mypy|ruff)_cache|\.coverage|\.aider.*|\.DS_Store|.*\.pyc)$`)
)

// isLitter is true of installs and caches, which count as no change even where
// git does not ignore them.
func isLitter(root, path string) bool {
	for ; len(path) > len(root); path = filepath.Dir(path) {
		if litterName.MatchString(filepath.Base(path)) {
			return true
		}
		if _, err := os.Stat(filepath.Join(path, "pyvenv.cfg")); err == nil {
			return true
		}
	}
	return false
}

// isData reports whether a path from the repository's root is that of something which tests read.
func isData(path string) bool {
	if project.LanguageOf(path) != "" {
		return strings.Contains(path, "/testdata/")
	}
	// Code in spec may be a specification's, so the name does not make it test code.
	servesTests := func(folder string) bool { return project.HoldsTestCode(folder) || folder == "spec" }
	if dataPath.MatchString(path) {
		return true
	}
	if project.IsConfig(path) && servesTests(filepath.Base(filepath.Dir(path))) {
		return false // It is that folder's own. A deeper one is a sample.
	}
	return dataName.MatchString(path) && slices.ContainsFunc(strings.Split(path, "/"), servesTests)
}

// roleOf classifies one side of a changed file.
func (s *Set) roleOf(ctx context.Context, path string, text []byte, f *File) (Role, *Project, error) {
	inRepo := filepath.ToSlash(strings.TrimPrefix(path, s.Repo.Root))
	switch {
	case path == "" || text == nil || backupName.MatchString(path):
		return Other, nil, nil
	case isData(inRepo):
		return Data, nil, nil
	case project.IsConfig(path):
		return Config, nil, nil
	case project.LanguageOf(path) == "":
		return Other, nil, nil
	}
	p, err := s.projectOf(path)
	if p == nil {
		return Other, nil, err
	}
	switch {
	case s.isNewSetUp(p, path, f):
		return Source, p, nil
	case p.IsTest(path) || s.isTestByNewSettings(ctx, path, text):
		return Test, p, nil
	case slices.ContainsFunc(strings.Split(inRepo, "/"), isForeign) || p.Config.IsIgnored(path) || project.IsGenerated(path, f.Before):
		return Other, nil, nil
	case p.IsMigration(path, f.Before):
		return Other, nil, nil
	case !p.IsOwnSource(path, text) && f.Before == nil || !p.IsOwnSource(path, nil):
		// Tools' own scripts, and a new file that merely says it is generated.
		return Config, nil, nil
	case (f.Before == nil || strings.HasPrefix(path, filepath.Join(p.Root, "dist")+string(filepath.Separator))) && !project.IsListed(p.Root, path, false):
		// Some projects commit their build. Any other file that was source stays so, whatever now hides it.
		return Other, nil, nil
	}
	return Source, p, nil
}

// isNewSetUp keeps a change from passing source off as a set-up file, by naming
// it in the runner's settings.
func (s *Set) isNewSetUp(p *Project, path string, f *File) bool {
	return p.IsSetUp(path) && p.WithoutSetUp().IsOwnSource(path, f.Before) && !p.IsSetUpIn(s.BaseView(), cmp.Or(f.OldPath, path))
}

func isForeign(folder string) bool {
	return project.IsVendored(folder) || strings.HasPrefix(folder, ".") && project.LanguageOf(folder) == ""
}

// isTestByNewSettings lets a change widen test.patterns, but not so as to pass
// source off as tests.
func (s *Set) isTestByNewSettings(ctx context.Context, path string, text []byte) bool {
	now := s.settingsAt(filepath.Dir(path)).now
	if !now.Matches(now.Test.Patterns, path) {
		return false
	}
	file, err := tests.Parse(ctx, path, text)
	return err == nil && len(tests.Read([]*tests.File{file}, nil)) > 0
}
