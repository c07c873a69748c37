package codeactions

import (
	"assay/internal/confine"
	"assay/internal/doctor"
	"assay/internal/workspace/project"
)

// Doctor says what was detected at a path, and answers whether all that is needed is there.
func (s Session) Doctor(path string) (*doctor.Report, Outcome, error) {
	report, err := doctor.Examine(s.path(path), s.Dir, project.Options{Framework: project.Framework(s.Settings.Framework)}, confine.Probe())
	if err != nil {
		return nil, Outcome{}, err
	}
	return report, Outcome{Answer: answer(report.OK), Report: report.Text()}, nil
}
