package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/fault"
)

var allKinds = []string{Unit, Integration, Regression, Behavioral}

// checkKinds refuses a request whose kinds and modes do not go together.
func checkKinds(req Request) error {
	for _, kind := range req.Kinds {
		if !slices.Contains(allKinds, kind) {
			return fmt.Errorf("unknown kind of test %q; use unit, integration, regression or behavioral", kind)
		}
	}
	switch {
	case req.Call == "" && req.Expect+req.Raises != "":
		return errors.New("an expected result needs the call that should give it")
	case req.Call != "" && (req.Expect == "") == (req.Raises == ""):
		return errors.New("a call needs either the result that it should give or the error that it should raise")
	case req.Call != "" && (len(req.Targets) != 1 || req.Update || req.Changed):
		return errors.New("a call needs the one file that it calls into, and goes with neither update nor changed")
	}
	return nil
}

// named reports whether the request asks for a kind of test by name.
func (r *run) named(kind string) bool { return slices.Contains(r.Kinds, kind) }

// allows reports whether the request names a kind, or leaves the choice open.
func (r *run) allows(kind string) bool { return len(r.Kinds) == 0 || r.named(kind) }

// generate does all that is asked for one file.
func (r *run) generate(ctx context.Context, j *job, overlay map[string][]byte) error {
	// A fault in assay itself must not sink the other files, or the language server.
	stage := func(integration bool, work func(*fileRun, context.Context) error) (err error) {
		if crash := fault.Try(func() { err = r.withFile(ctx, j, j.withOwnFiles(r, overlay), integration, work) }); crash != nil {
			return crash
		}
		return err
	}
	var err error
	switch {
	case r.Call != "":
		return stage(false, (*fileRun).writeGivenCall)
	case r.Update:
		return stage(false, (*fileRun).update)
	case r.allows(Unit) || r.allows(Regression):
		err = stage(false, (*fileRun).writeUnitTests)
	case j.observe:
		err = stage(false, (*fileRun).observeCalls)
	}
	wantsIntegration := r.named(Integration) && !j.onlyCallers || len(j.servable) > 0
	if err != nil || !wantsIntegration {
		return err
	}
	err = stage(true, (*fileRun).writeIntegrationTests)
	if err == nil || len(j.targets) == 0 || ctx.Err() != nil {
		return err
	}
	// The tests of the other kinds are verified, and stand.
	j.recommendations = append(j.recommendations, fmt.Sprintf("%s: it got no integration tests: %s", r.relative(j.path), r.shorten(err.Error())))
	return nil
}
