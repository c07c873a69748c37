package verify

import (
	"context"
	"fmt"
	"slices"

	"assay/generator/internal/fixtures"
	"assay/generator/internal/lang"
	"assay/generator/internal/plan"
	"assay/generator/internal/trace"
)

// draft is a test file with some groups printed into it.
type draft struct {
	text    string
	names   map[*plan.Case]string
	present []*plan.Case
	// intrudes is lang.Printed's Intrudes.
	intrudes bool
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
	printed, err := w.Session.Module.Print(w.File.TestFile, suite)
	if err != nil {
		return d, err
	}
	for c, name := range printed.Names {
		d.names[original(c)] = name
	}
	for _, c := range printed.Present {
		d.present = append(d.present, original(c))
	}
	d.intrudes = printed.Intrudes
	d.text, err = w.File.Insert(printed.Inserts)
	return d, err
}

// Present returns the cases for which the file already has a test.
func (w *Writer) Present(groups []plan.Group) ([]*plan.Case, error) {
	if w.File.Text == "" {
		return nil, nil
	}
	d, err := w.draft(groups)
	return d.present, err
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
