package diagnostics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"assay/internal/code/index"
	"assay/internal/disk"
	"assay/internal/fault"
	"assay/internal/git"
	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// CheckRequest says what to check. Relative paths start from Dir.
type CheckRequest struct {
	Dir string
	// Paths are files and folders. The default is Dir.
	Paths []string
	// Reports are coverage files to use in place of those that are found.
	Reports []string
	// Run runs the tests first, for fresh coverage and failing-test marks.
	Run bool
	// Base, if set, keeps only what is in functions changed since that revision.
	Base string
	// FromRepository starts the result's paths from the repository's root, if
	// there is one, and not from Dir.
	FromRepository bool
	// Note is told of progress, and of what was passed over.
	Note func(string)
}

// CheckResult is what `assay check --json` prints.
type CheckResult struct {
	Diagnostics []Located    `json:"diagnostics"`
	Refused     []Refused    `json:"refused"`
	Summary     CheckSummary `json:"summary"`
}

// Located is a diagnostic as the command line shows it. File is relative to
// the working folder, unless the request says otherwise. Lines and columns count
// from 1, columns in UTF-16 units, and EndColumn is just past the end.
type Located struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	EndLine   int    `json:"endLine"`
	Column    int    `json:"column"`
	EndColumn int    `json:"endColumn"`
	Code      Code   `json:"code"`
	Symbol    string `json:"symbol"`
	Message   string `json:"message"`
}

// Refused is a file that could not be checked.
type Refused struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// ErrAllRefused comes with a result in which no file was checked, though there were some.
var ErrAllRefused = errors.New("nothing was checked, because every file was refused")

// CheckSummary counts what was checked and found.
type CheckSummary struct {
	Files             int          `json:"files"`
	PublicFunctions   int          `json:"publicFunctions"`
	FilesWithCoverage int          `json:"filesWithCoverage"`
	Counts            map[Code]int `json:"counts"`
}

// Check returns the editor's diagnostics for files on disk.
func Check(ctx context.Context, request CheckRequest) (*CheckResult, error) {
	c := &check{CheckRequest: request, stale: map[string][]string{}, refused: map[string]error{}}
	c.Dir = project.RealPath(c.Dir)
	c.origin = c.Dir
	if c.FromRepository {
		c.origin = cmp.Or(git.RootOf(c.Dir), c.Dir)
	}
	if len(c.Paths) == 0 {
		c.Paths = []string{"."}
	}
	var err error
	if c.Paths, err = c.existing(c.Paths); err != nil {
		return nil, err
	}
	if c.Reports, err = c.existing(c.Reports); err != nil {
		return nil, err
	}
	if err := c.findChanges(ctx); err != nil {
		return nil, err
	}
	w := New(ctx, Options{Reports: c.Reports, Problem: c.problem})
	defer w.Close()
	w.SetFolders(c.roots())
	if err := errors.Join(w.Wait(ctx, ""), c.fatal); err != nil {
		return nil, err
	}
	if c.Run {
		result, err := w.RunCoverage(ctx, c.Paths, RunOptions{NeedsAll: true, Progress: func(root string) { c.Note("running the tests of " + root) }})
		if err != nil {
			return nil, err
		}
		for _, note := range result.Notes {
			c.Note(note)
		}
	}
	return c.collect(ctx, w)
}

type check struct {
	CheckRequest
	// origin is the folder that the result's paths start from.
	origin  string
	changes map[string]git.Change
	// stale lists, by report, the files that are newer than it.
	stale map[string][]string

	mu    sync.Mutex
	fatal error
	// refused holds, by path, why a file could not be read.
	refused map[string]error
}

func (c *check) existing(names []string) (paths []string, err error) {
	for _, name := range names {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		}
		paths = append(paths, project.RealPath(path))
	}
	return paths, nil
}

// problem stops the check for what the user named or set, and notes the rest.
func (c *check) problem(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if refusal, ok := errors.AsType[*index.Refusal](err); ok {
		c.refused[refusal.Path] = refusal.Cause
	}
	if errors.As(err, new(*config.Error)) || isBug(err) || errors.As(err, &ReportError{}) && c.Reports != nil {
		c.fatal = errors.Join(c.fatal, err)
	} else {
		c.Note(err.Error())
	}
}

// roots returns the folders that hold the paths and any test that reaches them.
func (c *check) roots() []string {
	var roots []string
	for _, path := range c.Paths {
		root, languages := path, []project.Language{project.JavaScript, project.Python, project.Go}
		if !disk.IsFolder(path) {
			root, languages = filepath.Dir(path), []project.Language{project.LanguageOf(path)}
		}
		roots = append(roots, root)
		for _, language := range languages {
			if p, err := project.Locate(path, project.Options{Language: language}); err == nil {
				roots = append(roots, p.Workspace)
			}
		}
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	return slices.DeleteFunc(slices.Clone(roots), func(root string) bool {
		return slices.ContainsFunc(roots, func(outer string) bool {
			return outer != root && project.Within(outer, root) && (project.IsListed(outer, root, true) || !slices.Contains(c.Paths, root))
		})
	})
}

func (c *check) findChanges(ctx context.Context) error {
	if c.Base == "" {
		return nil
	}
	repo, err := git.Open(ctx, c.Dir)
	if err != nil {
		return err
	}
	base, err := repo.Base(ctx, c.Base)
	if err != nil {
		return err
	}
	changes, err := repo.Changes(ctx, base)
	c.changes = map[string]git.Change{}
	for _, change := range changes {
		c.changes[change.Path] = change
	}
	return err
}

func (c *check) collect(ctx context.Context, w *Workspace) (*CheckResult, error) {
	var files []string
	for _, path := range c.Paths {
		found := w.Files(path)
		if len(found) == 0 && len(c.refusedUnder(path)) == 0 {
			c.Note(c.relative(path) + " has no source to check: tests and generated, vendored or ignored files are left out")
		}
		files = append(files, found...)
	}
	if c.Run {
		// A failing test matters even when only its subject was named.
		files = append(files, w.Marked()...)
	}
	slices.Sort(files)
	result := &CheckResult{Diagnostics: []Located{}, Summary: CheckSummary{Counts: map[Code]int{}}}
	for _, path := range slices.Compact(files) {
		if err := c.add(ctx, w, path, result); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.stale)) {
		c.Note(fmt.Sprintf("%s is out of date for %d of the files, such as %s, and was not used for those; pass --run for fresh coverage",
			name, len(c.stale[name]), c.stale[name][0]))
	}
	result.Refused = c.refusedUnder(c.Paths...)
	if c.fatal == nil && result.Summary.Files == 0 && len(result.Diagnostics) == 0 && len(result.Refused) > 0 {
		return result, ErrAllRefused
	}
	return result, c.fatal
}

// refusedUnder lists the files that were to be checked under the paths, and could not be.
func (c *check) refusedUnder(paths ...string) []Refused {
	c.mu.Lock()
	defer c.mu.Unlock()
	refused := []Refused{}
	for _, file := range slices.Sorted(maps.Keys(c.refused)) {
		if _, changed := c.changes[file]; c.changes != nil && !changed {
			continue
		}
		if withinAny(paths, file) {
			refused = append(refused, Refused{c.relative(file), c.refused[file].Error()})
		}
	}
	return refused
}

// isBug reports a fault that is not confined to one file, so that any mark may be wrong.
func isBug(err error) bool {
	return errors.As(err, new(*fault.Error)) && !errors.As(err, new(*index.Refusal))
}

func (c *check) add(ctx context.Context, w *Workspace, path string, result *CheckResult) error {
	change, changed := c.changes[path]
	if c.changes != nil && !changed && !slices.Contains(w.Marked(), path) {
		return nil
	}
	text, _, _ := index.ReadFile(path)
	report, err := w.Analyze(ctx, path, text)
	if errors.As(err, new(*fault.Error)) {
		c.problem(&index.Refusal{Path: path, Cause: err})
		return nil
	}
	if err != nil {
		return err
	}
	name := c.relative(path)
	if report.Source != nil && report.Source.Role == index.OwnCode {
		result.Summary.Files++
		if report.Source.Broken {
			c.Note(name + " has a syntax error, so parts of it may have been missed")
		}
	}
	result.Summary.PublicFunctions += len(report.Functions)
	if report.IsMeasured {
		result.Summary.FilesWithCoverage++
	}
	if report.Stale != "" {
		c.stale[report.Stale] = append(c.stale[report.Stale], name)
	}
	column := columnsOf(text)
	for _, d := range report.Diagnostics {
		if c.changes == nil || d.Code == FailingTest || change.Touches(d.Within.Line, d.Within.EndLine) {
			result.Summary.Counts[d.Code]++
			result.Diagnostics = append(result.Diagnostics,
				Located{name, d.Line, d.EndLine, column(d.Start), column(d.End), d.Code, d.Symbol, d.Message})
		}
	}
	return nil
}

func (c *check) relative(path string) string {
	if rel, err := filepath.Rel(c.origin, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
