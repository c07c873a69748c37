package runner

import (
	"context"
	"errors"
	"path/filepath"

	"assay/internal/proc"
	"assay/internal/workspace/project"
)

// Command returns what Run would start for a request of test files of one call, for a caller
// that supervises the runner itself. The request's Start must be set, though nothing is started.
// The command may be run many times, also side by side. For Go, the files are of one package,
// and the caller adds the test binary and its flags.
func Command(ctx context.Context, req Request) (proc.Cmd, error) {
	r := &run{Request: req, report: &Report{}}
	if len(req.Files) == 0 || req.Start == nil {
		return proc.Cmd{}, errors.New("a runner's command is for some test files, and is always confined")
	}
	if err := r.prepare(ctx); err != nil {
		return proc.Cmd{}, err
	}
	if req.Project.Language == project.Go {
		return r.completed(r.asScripted(req.Project.Command(req.Files[0]), filepath.Dir(r.files[0]), nil, nil)), nil
	}
	if req.Project.Language == project.Python {
		command, err := r.pytestCommand()
		return r.completed(command), err
	}
	l, err := r.launchOf(&call{Command: req.Project.Command(req.Files[0]), files: r.files})
	return r.completed(l.command), err
}
