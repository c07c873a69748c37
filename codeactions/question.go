package codeactions

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"assay/generator"
	"assay/internal/english"
)

// question holds back the tests of code whose results have changed, since a change must not be its own proof.
type question struct {
	// id keeps a late answer from counting for a later question.
	id  string
	dir string
	// symbol is the one that was asked for, or "".
	symbol string
	files  []generator.TestFile
	// sources has the texts that they were written for.
	sources map[string][]byte
	broken  []generator.BrokenTest
}

func (q *question) answers() []Offer {
	yes, no := answerOffer("It is meant", meant), answerOffer("It is not meant", unmeant)
	yes.Case, no.Case = q.id, q.id
	return []Offer{yes, no}
}

// holdBack takes the tests of each source that has a difference or a broken test out of a result, and returns nil if there are none.
func (s Session) holdBack(ctx context.Context, request generator.Request, result *generator.Result) *question {
	if !request.ListsBroken {
		return nil
	}
	q := &question{id: rand.Text(), dir: s.Dir, symbol: request.Targets[0].Symbol, sources: map[string][]byte{}, broken: result.Broken}
	isChanged := func(path string) bool {
		return slices.ContainsFunc(result.Differences, func(d generator.Difference) bool { return s.path(d.File) == path }) ||
			slices.ContainsFunc(result.Broken, func(test generator.BrokenTest) bool { return s.path(test.Source) == path })
	}
	result.Tests = slices.DeleteFunc(result.Tests, func(file generator.TestFile) bool {
		if !slices.ContainsFunc(file.Sources(), isChanged) {
			return false
		}
		q.files = append(q.files, file)
		for _, path := range file.Sources() {
			q.sources[path] = s.Workspace.Text(ctx, path)
		}
		return true
	})
	if len(q.files) == 0 {
		return nil
	}
	for i, target := range result.Targets {
		if _, isHeld := q.sources[s.path(target.File)]; isHeld {
			result.Summary.TestsGenerated, result.Targets[i].Tests = result.Summary.TestsGenerated-target.Tests, 0
		}
	}
	for i := range result.Differences {
		result.Differences[i].Accepted = false
	}
	s.Memory.with(func() { s.Memory.question = q })
	return q
}

// asking words the question. The report has all that it leaves out.
func asking(result *generator.Result) (message string) {
	if len(result.Tests) > 0 {
		message = sayWritten(result, false, false) + " "
	}
	if len(result.Broken) > 0 {
		message += sayBroken(result.Broken) + " "
	}
	for _, d := range result.Differences[:min(len(result.Differences), mostDetails)] {
		message += sayDifference(d) + " "
	}
	if more := len(result.Differences) - mostDetails; more > 0 {
		message += fmt.Sprintf("The report has %d more. ", more)
	}
	return message + "New tests would pin what the code does now. Is the change meant?"
}

func sayBroken(tests []generator.BrokenTest) string {
	first := fmt.Sprintf(`"%s" (%s:%d)`, tests[0].Name, filepath.Base(tests[0].Path), max(tests[0].Line, 1))
	if len(tests) == 1 {
		return "The test " + first + " fails."
	}
	return "The test " + first + " and " + english.Count(len(tests)-1, "other") + " fail."
}

func sayDifference(d generator.Difference) string {
	return fmt.Sprintf("%s gave %s, and now gives %s.", d.Call, d.Before, d.After)
}

// questionOffers lists the answers, in a source whose tests are held back.
func (s Session) questionOffers(path string) (offers []Offer) {
	s.Memory.with(func() {
		if q := s.Memory.question; q != nil && q.sources[path] != nil {
			offers = q.answers()
		}
	})
	return offers
}

func (s Session) answerQuestion(ctx context.Context, id string, isMeant bool) (Outcome, error) {
	var q *question
	s.Memory.with(func() {
		if open := s.Memory.question; open != nil && (id == "" || id == open.id) {
			q, s.Memory.question = open, nil
		}
	})
	if q == nil {
		return Outcome{}, errors.New("no tests are waiting for that answer; generate them again")
	}
	if !isMeant {
		return Outcome{Answer: No, Message: "No test was written for the changed results."}, nil
	}
	for path, text := range q.sources {
		if !bytes.Equal(text, s.Workspace.Text(ctx, path)) {
			return Outcome{}, fmt.Errorf("%s has changed since its tests were found; generate them again", filepath.Base(path))
		}
	}
	s.Dir = q.dir
	edits, err := s.write(ctx, q.files)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Answer: Yes, Edits: edits, Page: &Page{Title: "New tests"}}
	s.listTests(ctx, o.Page, q.files)
	s.listBroken(o.Page, q.broken)
	var paths []string
	for _, file := range q.files {
		paths = append(paths, file.Path)
	}
	if o.Message = "Wrote the tests to " + english.List(paths) + "."; len(q.broken) > 0 {
		update := Offer{Title: "Update the expected values", Command: GenerateTests, Path: s.path(q.broken[0].Source), Symbol: q.symbol, Options: Options{Update: true}}
		o.Message, o.Warning, o.Offers = o.Message+" "+sayBroken(q.broken), true, []Offer{update}
	}
	return s.reported(o), nil
}
