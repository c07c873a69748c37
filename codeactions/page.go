package codeactions

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"assay/generator"
	"assay/internal/english"
)

// ShowReport is the command that shows the Page of the last run.
const ShowReport = "assay.showReport"

// Page is the whole account of one run, with what matters most first.
type Page struct {
	Title string
	// Dir is the folder that was worked in.
	Dir      string
	Sections []Section
	Offers   []Offer
	// NeedsAttention says that it has more than good news.
	NeedsAttention bool
}

// Section is some entries of one kind.
type Section struct {
	Title   string
	Entries []Entry
}

// Entry is one finding. Its Path is absolute or "", and its Line may be 0. Label is a name or some code.
type Entry struct {
	Path        string
	Line        int
	Label, Text string
}

func (p *Page) add(title string, entry Entry) {
	at := slices.IndexFunc(p.Sections, func(s Section) bool { return s.Title == title })
	if at < 0 {
		at, p.Sections = len(p.Sections), append(p.Sections, Section{Title: title})
	}
	p.Sections[at].Entries = append(p.Sections[at].Entries, entry)
}

// Place spells where an entry is, from the page's folder.
func (p *Page) Place(e Entry) string {
	place, err := filepath.Rel(p.Dir, e.Path)
	if err != nil || e.Path == "" {
		place = e.Path
	}
	if place = filepath.ToSlash(place); place != "" && e.Line > 0 {
		return fmt.Sprintf("%s:%d", place, e.Line)
	}
	return place
}

func (p *Page) String() string {
	var out strings.Builder
	out.WriteString(p.Title + "\n")
	for _, section := range p.Sections {
		out.WriteString("\n" + section.Title + "\n")
		for _, e := range section.Entries {
			parts := slices.DeleteFunc([]string{p.Place(e), e.Label, e.Text}, func(part string) bool { return part == "" })
			out.WriteString("  " + strings.ReplaceAll(strings.Join(parts, ": "), "\n", "\n    ") + "\n")
		}
	}
	return out.String()
}

// reported makes an outcome's page the last one, and offers it if it needs attention.
func (s Session) reported(o Outcome) Outcome {
	if s.Memory == nil {
		return o
	}
	o.Page.Dir, o.Page.NeedsAttention, o.Page.Offers = s.Dir, o.Warning, slices.Concat(o.Offers, o.Page.Offers)
	if o.Warning {
		o.Offers = append(slices.Clone(o.Offers), showReport)
	}
	s.Memory.with(func() { s.Memory.page = o.Page })
	return o
}

var showReport = Offer{Title: "Show the report", Command: ShowReport}

// reportOffers has the last page, if that needs attention and names a file.
func (s Session) reportOffers(path string) (offers []Offer) {
	names := func(section Section) bool {
		return slices.ContainsFunc(section.Entries, func(e Entry) bool { return e.Path == path })
	}
	s.Memory.with(func() {
		if page := s.Memory.page; page != nil && page.NeedsAttention && slices.ContainsFunc(page.Sections, names) {
			offers = []Offer{showReport}
		}
	})
	return offers
}

// LastPage returns the page of the last run, or that of the folder's last verdict. It needs a Memory.
func (s Session) LastPage(ctx context.Context, ofVerdict bool) (*Page, error) {
	var page *Page
	var v verdict
	s.Memory.with(func() { page, v = s.Memory.page, s.Memory.verdicts[s.Dir] })
	switch {
	case ofVerdict && v.page == nil:
		return nil, errors.New("the gate has not run in " + filepath.Base(s.Dir) + " yet")
	case page == nil:
		return nil, errors.New("there is no report yet: generate or run some tests first")
	case !ofVerdict && page != v.page:
		return page, nil
	}
	shown := *v.page
	if s.standing(ctx, v).IsStale {
		shown.Title += " Files have changed since."
	}
	return &shown, nil
}

// generatedPage lists all that a run of the generator found.
func (s Session) generatedPage(ctx context.Context, result *generator.Result, title string) *Page {
	page := &Page{Title: title}
	for _, f := range result.Findings {
		page.add("Suspected bugs", Entry{s.path(f.File), f.Line, f.Call, f.Message})
	}
	s.listBroken(page, result.Broken)
	s.listDifferences(ctx, page, result.Differences)
	for _, t := range result.Targets {
		if t.Skipped != nil {
			page.add("Skipped", Entry{s.path(t.File), s.Workspace.LineOf(ctx, s.path(t.File), t.Symbol), t.Symbol, *t.Skipped})
		}
	}
	for _, test := range result.Failing {
		page.add("New tests that fail until the code is mended", Entry{s.path(test.Path), s.lineOfCase(ctx, s.path(test.Path), test.Name), test.Name, test.Reason})
	}
	for _, u := range result.Updates {
		page.add("New expected values", Entry{s.path(u.Path), u.Line, u.Test, beforeAndNow(u.Before, u.After)})
	}
	s.listTests(ctx, page, result.Tests)
	for _, t := range result.Targets {
		for _, gap := range t.Unreached {
			page.add("Not reached", Entry{s.path(t.File), gap.Line, t.Symbol, gap.Reason})
		}
	}
	for _, text := range result.Summary.Recommendations {
		page.add("Advice", Entry{Text: text})
	}
	return page
}

func beforeAndNow(before, now string) string { return "before: " + before + "\nnow: " + now }

func (s Session) listBroken(page *Page, tests []generator.BrokenTest) {
	for _, test := range tests {
		page.add("Tests that fail now", Entry{Path: s.path(test.Path), Line: test.Line, Label: test.Name})
	}
}

func (s Session) listDifferences(ctx context.Context, page *Page, differences []generator.Difference) {
	for _, d := range differences {
		page.add("Changed results", Entry{s.path(d.File), s.Workspace.LineOf(ctx, s.path(d.File), d.Symbol), d.Call, beforeAndNow(d.Before, d.After)})
	}
}

func (s Session) listMutants(page *Page, mutants []Mutant) {
	for _, m := range mutants {
		if m.Status == Alive {
			page.add("Faults that the tests would miss", Entry{s.path(m.File), m.Line, m.Symbol, m.Sentence()})
		}
	}
}

// listTests also offers one answer for all, if there are several files.
func (s Session) listTests(ctx context.Context, page *Page, files []generator.TestFile) {
	for _, file := range files {
		d, _ := s.draftAt(ctx, s.path(file.Path))
		for _, c := range d.cases {
			page.add("New tests", Entry{Path: s.path(file.Path), Line: c.Line, Label: c.Name})
		}
		if len(d.cases) == 0 {
			page.add("New tests", Entry{Path: s.path(file.Path), Line: d.start()})
		}
	}
	if len(files) > 1 {
		for _, offer := range []Offer{answerOffer("Keep all "+english.Count(len(files), "file"), keep), answerOffer("Discard all", discard)} {
			offer.Path = s.Dir
			page.Offers = append(page.Offers, offer)
		}
	}
}

func (s Session) lineOfCase(ctx context.Context, path, name string) int {
	d, _ := s.draftAt(ctx, path)
	for _, c := range d.cases {
		if c.Name == name {
			return c.Line
		}
	}
	return 0
}
