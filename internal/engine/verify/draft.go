package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
	"assay/internal/engine/trace"
	"assay/internal/fault"
)

// draft is a test file with some groups printed into it.
type draft struct {
	text    string
	names   map[*plan.Case]string
	present []*plan.Case
	// concurrent is lang.Printed's Concurrent.
	concurrent bool
}

func (r Request) draft(groups []plan.Group) (_ draft, err error) {
	defer fault.Catch(&err)
	planned := plan.Suite{Groups: slices.DeleteFunc(slices.Clone(groups), func(g plan.Group) bool { return len(g.Cases) == 0 })}
	d := draft{text: r.File.Text, names: map[*plan.Case]string{}}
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
	d.concurrent = printed.Concurrent
	d.text, err = r.File.Insert(printed.Inserts)
	return d, err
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

// content formats a draft, unless that would touch the file's own text, and
// returns it in the file's encoding.
func (r Request) content(ctx context.Context, d draft) ([]byte, error) {
	format := func(text string) (string, bool) {
		formatted, err := r.Session.Module.Format(ctx, lang.TestFile{Path: r.File.Path, Text: text})
		if err != nil {
			trace.Printf("the formatter failed, so the file stays as printed: %v", err)
		}
		return formatted, err == nil && formatted != ""
	}
	if formatted, ok := format(d.text); ok && formatted != d.text {
		untouched := r.File.Text == ""
		if !untouched {
			old, ok := format(r.File.Text)
			untouched = ok && old == r.File.Text
		}
		if content, ok := r.File.Encode(formatted); ok && untouched {
			return content, nil
		}
	}
	content, ok := r.File.Encode(d.text)
	if !ok {
		return nil, fmt.Errorf("adding to %s would lose some of its text", r.File.Path)
	}
	return content, nil
}
