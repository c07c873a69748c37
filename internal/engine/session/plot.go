package session

import (
	"context"
	"path/filepath"
	"time"

	"assay/internal/runner"
)

// Plot is a copy of the project, with decoys, in which other texts of the source are planted.
type Plot struct{ stage stage }

// NewPlot returns one that lasts as long as the session. The copy is made on first use.
func (s *Session) NewPlot() (*Plot, error) {
	staged, err := s.stageForTests()
	return &Plot{staged}, err
}

// Run has the project's runner run some test files, or with none the whole suite, on a text of
// the source. It is confined. Past the limit its error is proc.ErrTime. With bails, one failure is all that is wanted.
func (p *Plot) Run(ctx context.Context, text []byte, files []string, limit time.Duration, bails bool) (*runner.Report, error) {
	s := p.stage.session
	copied, err := p.stage.Copy()
	if err == nil {
		err = copied.Write(s.Source.Path, text)
	}
	if err != nil {
		return &runner.Report{}, err
	}
	report, err := runner.Run(ctx, runner.Request{
		Project: s.Source.Project, Files: files, Mirror: copied, Scratch: filepath.Join(p.stage.folder, "runner"),
		Start: p.stage.policy().Start, Limit: limit, Bails: bails,
	})
	s.masked(report)
	return report, err
}
