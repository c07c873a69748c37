package tdd

import (
	"context"
	"maps"
	"slices"

	"assay/internal/tests"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
	"assay/tdd/internal/change"
	"assay/tdd/internal/intact"
)

// readTests reads the tests of every project, as they are and as the base has them.
func (e *examination) readTests(ctx context.Context) error {
	e.now = &intact.Side{}
	for _, s := range e.subjects {
		if err := e.readTestsOf(ctx, s); err != nil {
			return err
		}
		e.now.Add(s.tests, &s.now.Report)
	}
	return nil
}

func (e *examination) readTestsOf(ctx context.Context, s *subject) error {
	var now, before []*tests.File
	isTest := map[string]bool{}
	for _, path := range s.Code {
		isTest[path] = false
	}
	for _, path := range s.Tests {
		isTest[path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(isTest)) {
		text, err := e.set.View.Read(path)
		if err != nil && isTest[path] {
			return err
		}
		file, err := s.testCode(ctx, path, text, isTest[path])
		if err != nil {
			return err
		}
		if file == nil {
			continue
		}
		now = append(now, file)
		if e.set.At(path) == nil {
			before = append(before, file)
		}
	}
	for _, f := range e.set.Files {
		// A helper that is neither test code nor source belongs to no project.
		isNear := f.Project == nil && s.Holds(f.OldPath) && project.LanguageOf(f.OldPath) == s.Language
		if f.Before == nil || f.Project != s.Project && !isNear {
			continue
		}
		file, err := s.testCode(ctx, f.OldPath, f.Before, f.Role == change.Test)
		if err != nil {
			return err
		}
		if file != nil {
			before = append(before, file)
		}
	}
	s.tests, s.oldTests = tests.Read(now, resolve.Over(e.set.View)), tests.Read(before, resolve.Over(e.set.BaseView()))
	return nil
}

// testCode parses what a file has that runs as tests or helps them, and returns nil if it has nothing.
func (s *subject) testCode(ctx context.Context, path string, text []byte, isTest bool) (*tests.File, error) {
	switch {
	case isTest || s.HelpsGoTests(path, text):
		return tests.Parse(ctx, path, text)
	case s.Embeds(path, text):
		return tests.ParseEmbedded(ctx, path, text)
	}
	return nil, nil
}
