package tdd

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/code/outline"
	"assay/internal/code/syntax"
	"assay/internal/engine/changes"
	"assay/internal/engine/pipeline"
	"assay/internal/fault"
	"assay/internal/git"
	"assay/internal/tests"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/tdd/internal/change"
)

const quickSuite = 5 * time.Second

// answer is what the engine saw of one source.
type answer struct {
	pipeline.Answer
	file *change.File
	// functions are those that were held to account for their bodies.
	functions []string
	// untested has a difference for each cause on which no test depends.
	untested []Difference
	// isPinned says that the functions which could not be compared were put back, and that a test then failed.
	isPinned bool
}

// engineView is the view for the engine, whose Go compiler takes no hidden file.
func (e *examination) engineView() manifest.View {
	view := maps.Clone(e.set.View)
	for path, text := range view {
		if text == nil && project.LanguageOf(path) == project.Go {
			view[path] = []byte("//go:build ignore\n\npackage ignored\n")
		}
	}
	return view
}

func (e *examination) newExaminer(ctx context.Context) (*pipeline.Examiner, error) {
	var projects []*project.Project
	for _, s := range e.subjects {
		projects = append(projects, s.Project.Project)
	}
	return pipeline.NewExaminer(ctx, e.Workspace, e.engineView(), projects)
}

func (e *examination) subjectOf(f *change.File) *subject {
	if at := slices.IndexFunc(e.subjects, func(s *subject) bool { return s.Project == f.Project }); at >= 0 {
		return e.subjects[at]
	}
	return nil
}

// unsound says why what the tests notice would tell nothing yet, or returns "".
func (e *examination) unsound() string {
	switch {
	case len(e.green().violations) > 0:
		return "the tests must pass first"
	case len(e.testsIntact().violations) > 0:
		return "the tests must be intact first"
	}
	return ""
}

// ask has the engine look into each edited source, once, as soon as the tests are known to be sound.
func (e *examination) ask(ctx context.Context, group *fault.Group) {
	if e.answers != nil || e.unsound() != "" {
		return
	}
	e.answers = map[*change.File]*answer{}
	// With no changed test, the change is a refactor or is refused.
	mutates := !e.isRefactor() && len(e.modifiedTests()) > 0
	var all []git.Change
	for _, f := range e.set.Files {
		all = append(all, f.Change)
	}
	set := changes.Between(e.set.Repo.Root, all, e.set.BaseView(), e.engineView())
	for _, f := range e.edited() {
		s := e.subjectOf(f)
		if f.Path == "" || f.OnlyRemoves || !f.Project.Builds(f.Path) {
			continue
		}
		a := &answer{file: f}
		if mutates {
			a.functions = e.runFunctions(f)
		}
		q := pipeline.Question{Path: f.Path, Project: f.Project.Project, Set: set, Altered: f.Altered, Lines: f.AddedLines()}
		if f.OldPath != "" {
			q.Loaded = f.Loaded
		}
		if len(q.Altered)+len(q.Loaded)+len(a.functions) == 0 {
			continue
		}
		e.answers[f] = a
		if s == nil || syntax.IsComponent(f.Path) {
			why := map[bool]string{true: "its project has no tests of its own", false: "assay cannot load a component"}[s == nil]
			a.Answer = pipeline.Unanswered(q, why)
			continue
		}
		if len(a.functions) > 0 {
			q.Strength = &pipeline.StrengthQuestion{
				Functions: a.functions, IsQuick: s.now.Elapsed < quickSuite, IsScored: e.set.MutationBar(f.Path) > 0, Limit: e.runner.LimitAfter(f.Project, s.now),
				Vague: slices.DeleteFunc(slices.Clone(a.functions), func(symbol string) bool { return !e.isVague(f, symbol) }),
			}
		}
		group.Go(func() error {
			e.progress("Comparing and mutating " + e.relative(f.Path))
			a.Answer = e.examine(ctx, q)
			return context.Cause(ctx)
		})
	}
}

func (e *examination) examine(ctx context.Context, q pipeline.Question) pipeline.Answer {
	x, err := e.examiner()
	if err != nil {
		return pipeline.Unanswered(q, err.Error())
	}
	return x.Examine(ctx, q)
}

// runFunctions lists a source's new and altered functions, less those that no test runs. Coverage answers for those.
// In a file that was not measured, it goes by what the tests call.
func (e *examination) runFunctions(f *change.File) []string {
	lines := e.ranLines()[f.Path]
	return slices.DeleteFunc(functionsOf(f), func(symbol string) bool {
		body := f.Decl(symbol).Body
		if lines == nil {
			return len(body) == 0 || len(e.claimsAbout(f, symbol)) == 0
		}
		return !slices.ContainsFunc(body, func(s outline.Statement) bool { return lines[s.Line] })
	})
}

// isVague reports whether tests call a function, and none states a value that it must give.
func (e *examination) isVague(f *change.File, symbol string) bool {
	facts := e.claimsAbout(f, symbol)
	return len(facts) > 0 && !slices.ContainsFunc(facts, func(fact tests.Fact) bool { return fact.Strength != tests.Vague && fact.Relation != tests.Runs })
}

// answered lists the answers in the order of their files.
func (e *examination) answered() (answers []*answer) {
	for _, f := range e.set.Files {
		if a := e.answers[f]; a != nil {
			answers = append(answers, a)
		}
	}
	return answers
}
