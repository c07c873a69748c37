package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/fault"
	"assay/internal/proc"
	"assay/internal/runner"
	"assay/internal/secrets"
)

// Secrets returns what the session keeps from the code.
func (s *Session) Secrets() *secrets.Set { return s.secrets }

// withDecoys returns an overlay in which decoys stand for the private files. The
// file under test stays as it is, even if git ignores it.
func (s *Session) withDecoys(overlay, decoys map[string][]byte) map[string][]byte {
	all := map[string][]byte{}
	maps.Copy(all, overlay)
	for path, text := range decoys {
		if path != s.Source.Path && path != s.Source.TestPath {
			all[path] = text
		}
	}
	return all
}

// openWith opens a source with some decoys, in a scratch folder of its own.
func (s *Session) openWith(open lang.Open, src lang.Source, decoys map[string][]byte, folder string) (_ lang.Module, _ stage, err error) {
	src.Overlay, src.Withheld = s.withDecoys(src.Overlay, decoys), s.secrets.Withheld()
	src.Caches = s.secrets.Caches()
	folder += fmt.Sprint(src.Way)
	if src.Scratch, err = s.folder(folder); err != nil {
		return nil, stage{}, err
	}
	if src.Shared, err = s.folder(fmt.Sprint("shared", src.Way)); err != nil {
		return nil, stage{}, err
	}
	staged, err := s.newStage(src, folder)
	if err != nil {
		return nil, stage{}, err
	}
	src.Stage = staged
	defer fault.Catch(&err)
	module, err := open(s.life, src)
	return module, staged, err
}

// blameDecoys adds to an error in loading that the user's own values played no part.
func (s *Session) blameDecoys(err error) error {
	if len(s.secrets.Decoys()) == 0 {
		return err
	}
	return fmt.Errorf("%w (assay loads it with made-up values in %s, which git ignores)", err, s.secrets.Names())
}

// runDiscreetly runs tests with the real private files. A failure's text may
// quote those or what is made of them, so it is taken from a run with decoys.
func (s *Session) runDiscreetly(ctx context.Context, run TestRun) (*runner.Report, error) {
	report, err := s.runIn(ctx, s.mirror, run)
	if report == nil || !s.runsWithSecrets() {
		return report, err
	}
	report.Output = ""
	if errors.Is(err, proc.ErrTime) || ctx.Err() != nil {
		return report, err
	}
	if err == nil && (run.Own || report.Count(runner.Failed)+len(report.LoadErrors) == 0) {
		return report, nil
	}
	told, toldErr := s.runIn(ctx, s.decoyMirror, run)
	if told == nil {
		return nil, toldErr
	}
	unknown := "it fails only with the real contents of the files that git ignores, so the runner's words are withheld"
	report.Output = told.Output
	for i, test := range report.Tests {
		at := slices.IndexFunc(told.Tests, func(t runner.Test) bool {
			return t.File == test.File && t.Name == test.Name && t.Status == runner.Failed
		})
		if at >= 0 {
			report.Tests[i].Message = told.Tests[at].Message
		} else if test.Status == runner.Failed {
			report.Tests[i].Message = unknown
		}
	}
	for i := range report.LoadErrors {
		report.LoadErrors[i].Message = unknown
		if i < len(told.LoadErrors) {
			report.LoadErrors[i].Message = told.LoadErrors[i].Message
		}
	}
	if err != nil && toldErr != nil {
		return report, toldErr
	}
	if err != nil {
		return report, fmt.Errorf("the test runner did not run: %s", unknown)
	}
	return report, nil
}

// runsWithSecrets reports whether the runner has files that the workers do not.
func (s *Session) runsWithSecrets() bool {
	copied, err := s.mirror()
	return err != nil || len(s.secrets.Decoys()) > 0 || slices.ContainsFunc(s.secrets.Missing(), func(path string) bool { return s.isCopied(copied, path) })
}

// masked blots the secrets and their decoys out of all that a report says.
func (s *Session) masked(report *runner.Report) {
	report.Output = s.secrets.Mask(report.Output)
	for i, test := range report.Tests {
		report.Tests[i].Message = s.secrets.Mask(test.Message)
	}
	for i, failure := range report.LoadErrors {
		report.LoadErrors[i].Message = s.secrets.Mask(failure.Message)
	}
}
