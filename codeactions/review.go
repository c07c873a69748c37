package codeactions

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"assay/generator"
	"assay/internal/diagnostics"
	"assay/internal/engine/pipeline"
	"assay/internal/english"
	"assay/internal/workspace/project"
)

// AnswerReview is the command that settles new tests, or the question that holds them back.
const AnswerReview = "assay.review"

// The answers of a review.
const (
	keep    = "keep"
	discard = "discard"
	drop    = "drop"
	meant   = "meant"
	unmeant = "unmeant"
)

// Review is a file whose new tests wait to be kept or discarded. Added are their lines.
type Review struct {
	Path  string
	Added []int
}

// draft is the new tests of one file.
type draft struct {
	file  generator.TestFile
	cases []pipeline.NewCase
	added []int
}

// write applies some test files, and in an editor opens each to review.
func (s Session) write(ctx context.Context, files []generator.TestFile) ([]Edit, error) {
	edits := s.editsOf(files)
	if s.Apply == nil || len(edits) == 0 {
		return edits, nil
	}
	if err := s.Apply(ctx, edits); err != nil {
		return nil, err
	}
	for i := range edits {
		if s.Memory != nil {
			edits[i].Line = s.open(ctx, edits[i].Path, files[i]).start()
		}
	}
	return edits, nil
}

func (s Session) editsOf(files []generator.TestFile) (edits []Edit) {
	for _, file := range files {
		edits = append(edits, Edit{Path: s.path(file.Path), Before: file.Previous, After: []byte(file.Content)})
	}
	return edits
}

func closers(edits []Edit) (tests []diagnostics.TestEdit) {
	for _, edit := range edits {
		tests = append(tests, diagnostics.TestEdit{Path: edit.Path, Before: edit.Before, After: edit.After})
	}
	return tests
}

func (s Session) open(ctx context.Context, path string, file generator.TestFile) draft {
	d := draft{file, file.Cases(ctx), file.AddedLines()}
	s.Memory.with(func() { s.Memory.drafts[path] = d })
	return d
}

// start returns the line on which the first new test begins, which is below any new import.
func (d draft) start() int {
	if len(d.cases) == 0 {
		return append(slices.Clone(d.added), 1)[0]
	}
	lines, line := bytes.Split([]byte(d.file.Content), []byte("\n")), d.cases[0].Line
	for line > 1 && slices.Contains(d.added, line-1) && len(bytes.TrimSpace(lines[line-2])) > 0 {
		line--
	}
	return line
}

// draftAt returns the new tests of a file, for as long as it reads as they left it. So an edit keeps them, and undoing it opens them again.
func (s Session) draftAt(ctx context.Context, path string) (d draft, isOpen bool) {
	if s.Memory == nil {
		return d, false
	}
	s.Memory.with(func() { d, isOpen = s.Memory.drafts[path] })
	// An editor gives all lines of a buffer one ending.
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return d, isOpen && diagnostics.SameText(plain(s.Workspace.Text(ctx, path)), plain([]byte(d.file.Content)))
}

func answerOffer(title, answer string) Offer {
	return Offer{Title: title, Command: AnswerReview, Options: Options{Answer: answer}}
}

// ReviewOffers lists the answers that a test file's new tests wait for, each with its Line.
func (s Session) ReviewOffers(ctx context.Context, path string) (offers []Offer) {
	d, isOpen := s.draftAt(ctx, path)
	if !isOpen {
		return nil
	}
	offers = []Offer{answerOffer("Keep the new tests", keep), answerOffer("Discard", discard)}
	if len(d.cases) > 0 {
		offers[0].Title = "Keep " + english.Count(len(d.cases), "new test")
	}
	offers[0].Line, offers[1].Line = d.start(), d.start()
	for _, c := range d.cases {
		offer := answerOffer("Drop this case", drop)
		offer.Line, offer.Case = c.Line, c.Name
		if slices.ContainsFunc(d.cases, func(other pipeline.NewCase) bool { return other.Line == c.Line && other != c }) {
			offer.Title = "Drop " + c.Name
		}
		if len(d.cases) > 1 {
			offers = append(offers, offer)
		}
	}
	return offers
}

// Review keeps or discards the new tests of a file, or of all under a folder, or drops the case that is named or on a line.
// It also takes the answer to whether a change is meant. It needs a Memory.
func (s Session) Review(ctx context.Context, at Place, given Options) (Outcome, error) {
	switch given.Answer {
	case meant, unmeant:
		return s.answerQuestion(ctx, given.Case, given.Answer == meant)
	case drop:
		return s.drop(ctx, at, given.Case)
	case keep, discard:
		return s.settle(ctx, at.Path, given.Answer)
	}
	return Outcome{}, fmt.Errorf("unknown answer %q; use keep, discard, drop, meant or unmeant", given.Answer)
}

var errNoReview = errors.New("no new tests are waiting here: they were kept, discarded or edited")

func (s Session) settle(ctx context.Context, under, answer string) (Outcome, error) {
	var paths []string
	s.Memory.with(func() { paths = slices.Sorted(maps.Keys(s.Memory.drafts)) })
	var edits []Edit
	for _, path := range paths {
		if d, isOpen := s.draftAt(ctx, path); isOpen && project.Within(under, path) {
			edits = append(edits, Edit{Path: path, Before: s.Workspace.Text(ctx, path), After: d.file.Previous})
		}
	}
	if len(edits) == 0 {
		return Outcome{}, errNoReview
	}
	verb, place := "Kept", filepath.Base(edits[0].Path)
	if answer == discard {
		if err := s.Apply(ctx, edits); err != nil {
			return Outcome{}, err
		}
		verb = "Discarded"
	}
	s.Memory.with(func() {
		for _, edit := range edits {
			delete(s.Memory.drafts, edit.Path)
		}
	})
	if len(edits) > 1 {
		place = english.Count(len(edits), "file")
	}
	return Outcome{Answer: Yes, Message: verb + " the new tests in " + place + "."}, nil
}

func (s Session) drop(ctx context.Context, at Place, name string) (Outcome, error) {
	d, isOpen := s.draftAt(ctx, at.Path)
	if !isOpen {
		return Outcome{}, errNoReview
	}
	for _, c := range slices.Backward(d.cases) {
		if name == "" && c.Line <= at.Line && slices.Contains(d.added, at.Line) {
			name = c.Name
		}
	}
	if !slices.ContainsFunc(d.cases, func(c pipeline.NewCase) bool { return c.Name == name }) {
		return Outcome{}, errors.New("there is no new case here to drop")
	}
	if len(d.cases) == 1 {
		return s.settle(ctx, at.Path, discard)
	}
	before := s.Workspace.Text(ctx, at.Path)
	s.report("running the other tests")
	file, err := d.file.Without(ctx, name, s.Overlay)
	if err == nil {
		err = s.Apply(ctx, []Edit{{Path: at.Path, Before: before, After: []byte(file.Content)}})
	}
	if err != nil {
		return Outcome{}, err
	}
	s.open(ctx, at.Path, file)
	return Outcome{Answer: Yes, Message: "Dropped " + name + "."}, nil
}
