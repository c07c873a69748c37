package verify

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/engine/testfile"
	"assay/internal/fault"
)

// draft is a test file with some groups printed into it.
type draft struct {
	// Draft is empty until the inserts are made.
	testfile.Draft
	inserts []lang.Insert
	names   map[*plan.Case]string
	present []*plan.Case
	// concurrent and listens are those of lang.Printed.
	concurrent, listens bool
}

func (r Request) draft(groups []plan.Group) (_ draft, err error) {
	defer fault.Catch(&err)
	planned := plan.Suite{Groups: slices.DeleteFunc(slices.Clone(groups), func(g plan.Group) bool { return len(g.Cases) == 0 })}
	d := draft{names: map[*plan.Case]string{}}
	if len(planned.Groups) == 0 {
		return d, nil
	}
	var copies map[*plan.Case]*plan.Case
	if !r.NoFixtures {
		planned, copies = suite.WithFixtures(r.Session.Unit, planned, r.Session.Module.Literal)
	}
	planned.NoFixtures = r.NoFixtures
	printed, err := r.Session.Module.Print(r.File.TestFile, planned)
	if err != nil {
		return d, err
	}
	for c, name := range printed.Names {
		d.names[cmp.Or(copies[c], c)] = name
	}
	for _, c := range printed.Present {
		d.present = append(d.present, cmp.Or(copies[c], c))
	}
	d.concurrent, d.listens, d.inserts = printed.Concurrent, printed.Listens, printed.Inserts
	return d, nil
}

// written is draft with its text: formatted, and under the project's header if the file is new.
func (v *verifier) written(ctx context.Context, groups []plan.Group) (draft, error) {
	d, err := v.draft(groups)
	if err != nil || len(d.names) == 0 {
		return d, err
	}
	if v.header != "" {
		d.inserts = slices.Insert(d.inserts, 0, lang.Insert{Text: v.header + "\n"})
	}
	if d.Draft, err = v.File.Draft(ctx, d.inserts); err != nil {
		return d, err
	}
	d.Draft = v.checks.format(ctx, d.Draft)
	return d, nil
}

// Present returns the cases for which the file already has a test. A group that
// cannot be printed has none, and Run will say why.
func (r Request) Present(groups []plan.Group) []*plan.Case {
	if r.File.Text == "" {
		return nil
	}
	d, err := r.draft(groups)
	if half := len(groups) / 2; err != nil && half > 0 {
		return append(r.Present(groups[:half]), r.Present(groups[half:])...)
	}
	return d.present
}
