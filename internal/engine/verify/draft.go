package verify

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/fixtures"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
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

func (w *Writer) draft(groups []plan.Group) (draft, error) {
	suite := plan.Suite{Groups: slices.DeleteFunc(slices.Clone(groups), func(g plan.Group) bool { return len(g.Cases) == 0 })}
	d := draft{text: w.File.Text, names: map[*plan.Case]string{}}
	if len(suite.Groups) == 0 {
		return d, nil
	}
	var copies map[*plan.Case]*plan.Case
	if !w.NoFixtures {
		suite, copies = fixtures.Extract(w.Session.Unit, suite, w.Session.Module.Literal)
	}
	suite.NoFixtures = w.NoFixtures
	original := func(c *plan.Case) *plan.Case {
		if source, ok := copies[c]; ok {
			return source
		}
		return c
	}
	var printed lang.Printed
	var err error
	if crash := fault.Try(func() { printed, err = w.Session.Module.Print(w.File.TestFile, suite) }); crash != nil {
		return d, crash
	}
	if err != nil {
		return d, err
	}
	for c, name := range printed.Names {
		d.names[original(c)] = name
	}
	for _, c := range printed.Present {
		d.present = append(d.present, original(c))
	}
	d.concurrent = printed.Concurrent
	d.text, err = w.File.Insert(printed.Inserts)
	return d, err
}

// Present returns the cases for which the file already has a test. A group that
// cannot be printed has none, and Write will say why.
func (w *Writer) Present(groups []plan.Group) []*plan.Case {
	if w.File.Text == "" {
		return nil
	}
	d, err := w.draft(groups)
	if half := len(groups) / 2; err != nil && half > 0 {
		return append(w.Present(groups[:half]), w.Present(groups[half:])...)
	}
	return d.present
}

// content formats a draft, unless that would touch the file's own text, and
// returns it in the file's encoding.
func (w *Writer) content(ctx context.Context, d draft) ([]byte, error) {
	format := func(text string) (string, bool) {
		formatted, err := w.Session.Module.Format(ctx, lang.TestFile{Path: w.File.Path, Text: text})
		if err != nil {
			trace.Printf("the formatter failed, so the file stays as printed: %v", err)
		}
		return formatted, err == nil && formatted != ""
	}
	if formatted, ok := format(d.text); ok && formatted != d.text {
		untouched := w.File.Text == ""
		if !untouched {
			old, ok := format(w.File.Text)
			untouched = ok && old == w.File.Text
		}
		if content, ok := w.File.Encode(formatted); ok && untouched {
			return content, nil
		}
	}
	content, ok := w.File.Encode(d.text)
	if !ok {
		return nil, fmt.Errorf("adding to %s would lose some of its text", w.File.Path)
	}
	return content, nil
}
