package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	switch {
	case r.Call != "":
		return r.withFile(ctx, j, overlay, false, (*fileRun).writeGivenCall)
	case r.Update:
		return r.withFile(ctx, j, overlay, false, (*fileRun).update)
	}
	if r.allows(Unit) || r.allows(Regression) {
		if err := r.withFile(ctx, j, overlay, false, (*fileRun).writeUnitTests); err != nil {
			return err
		}
	}
	if j.observe && !r.allows(Unit) && !r.allows(Regression) {
		if err := r.withFile(ctx, j, overlay, false, (*fileRun).observeCalls); err != nil {
			return err
		}
	}
	if r.named(Integration) && !j.onlyCallers || len(j.servable) > 0 {
		return r.withFile(ctx, j, j.withOwnFiles(r, overlay), true, (*fileRun).writeIntegrationTests)
	}
	return nil
}
