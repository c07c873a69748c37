package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/engine/testfile"
	"assay/internal/engine/verify"
	"assay/internal/workspace/project"
)

// part is what one source added to a test file, kept so that it can be printed again with no search.
type part struct {
	job    job
	kind   project.TestKind
	groups []plan.Group
	expect map[*plan.Case]verify.Expectation
	// names has those of the cases that became tests.
	names map[*plan.Case]string
}

// NewCase is a new test, or a new row of a table. Name is as its runner reports it.
type NewCase struct {
	Name string
	Line int
}

// Cases lists what the file gained, from the top down. A behavioural test has none.
func (f TestFile) Cases(ctx context.Context) (cases []NewCase) {
	names := map[*plan.Case]string{}
	for _, p := range f.parts {
		maps.Copy(names, p.names)
	}
	if len(names) == 0 {
		return nil
	}
	file, err := f.loaded([]byte(f.Content))
	if err != nil {
		return nil
	}
	for c, line := range verify.Lines(ctx, file.TestFile, names) {
		cases = append(cases, NewCase{names[c], line})
	}
	slices.SortFunc(cases, func(a, b NewCase) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(cases)
}

// AddedLines lists the lines of Content that are new or changed.
func (f TestFile) AddedLines() []int { return testfile.Added(f.Previous, []byte(f.Content)) }

// Sources lists the files that the new tests are for, by absolute path.
func (f TestFile) Sources() (paths []string) {
	for _, p := range f.parts {
		paths = append(paths, p.job.path)
	}
	return paths
}

// loaded reads a text of the file. Nil is a missing one.
func (f TestFile) loaded(text []byte) (testfile.File, error) {
	return testfile.Load(f.req.absolute(f.Path), func(string) ([]byte, error) {
		if text == nil {
			return nil, fs.ErrNotExist
		}
		return text, nil
	})
}

// Without prints the new tests again, less one case and whatever only that needs, and runs them.
// overlay is as in a Request. With no case left, Content is the previous text.
func (f TestFile) Without(ctx context.Context, name string, overlay map[string][]byte) (TestFile, error) {
	if f.req == nil {
		return TestFile{}, fmt.Errorf("%s was not written for review", f.Path)
	}
	req := *f.req
	req.Overlay = overlay
	req = req.withDefaults()
	text, parts := f.Previous, f.parts
	f.parts = nil
	for _, p := range parts {
		if p.groups = p.keptBut(name); len(p.groups) == 0 {
			continue
		}
		file, err := f.loaded(text)
		if err != nil {
			return TestFile{}, err
		}
		t := task{job: p.job, req: req, options: Options{Unconfined: req.Unconfined}, links: newIndexes(req.Overlay)}
		outcome, err := t.withFile(ctx, p.kind, func(l loaded, ctx context.Context) (Outcome, error) {
			l.testFile = file
			return l.reprint(ctx, p)
		})
		if err != nil {
			return TestFile{}, req.blame(t.private.mask(Outcome{Path: t.path, Err: err}))
		}
		if len(outcome.edits) == 0 {
			return TestFile{}, fmt.Errorf("%s has changed since these tests were written; generate them again", req.relative(t.path))
		}
		text, f.parts = outcome.edits[0].After, append(f.parts, outcome.edits[0].parts...)
	}
	f.Content = string(text)
	return f, nil
}

func (p part) keptBut(name string) (groups []plan.Group) {
	for _, g := range p.groups {
		cases := slices.DeleteFunc(slices.Clone(g.Cases), func(c *plan.Case) bool { return p.names[c] == "" || p.names[c] == name })
		if len(cases) > 0 {
			groups = append(groups, plan.Group{Target: g.Target, Cases: cases})
		}
	}
	return groups
}

// reprint fails unless every case passes again. It has no edit if a target has gone.
func (l loaded) reprint(ctx context.Context, p part) (Outcome, error) {
	for i, g := range p.groups {
		at := slices.IndexFunc(l.file.Unit.Targets, func(t *plan.Target) bool { return t.Symbol == g.Target.Symbol })
		if at < 0 {
			return Outcome{}, nil
		}
		p.groups[i].Target = l.file.Unit.Targets[at]
	}
	verified, err := l.verified(ctx, p.groups, p.expect)
	if err != nil {
		return Outcome{}, err
	}
	for _, g := range p.groups {
		for _, c := range g.Cases {
			if !verified.Kept[c] {
				return Outcome{}, fmt.Errorf("the other tests were left as they are, since without that case %s", verified.Rejected[c])
			}
		}
	}
	p.names = verified.Names
	return Outcome{edits: []Edit{{Path: l.testFile.Path, After: verified.Content, parts: []part{p}}}}, nil
}
