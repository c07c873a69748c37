package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/workspace/config"
	"assay/internal/workspace/project"
)

// Kinds lists every kind of test.
var Kinds = []string{Unit, Integration, Regression, Behavioral}

// Check refuses a request whose values are out of range, or do not go together.
func Check(req Request) error {
	unknownKind := slices.IndexFunc(req.Kinds, func(kind string) bool { return !slices.Contains(Kinds, kind) })
	switch {
	case len(req.Targets) == 0 && !req.Changed:
		return errors.New("nothing to test: name a file or a folder")
	case req.Framework != "" && project.Framework(req.Framework).Language() == "":
		return fmt.Errorf("unknown framework %q; use one of %s", req.Framework, strings.Join(config.Frameworks, ", "))
	case !(req.CoverageTarget >= 0 && req.CoverageTarget <= 1): // NaN fails too.
		return fmt.Errorf("the coverage target must be from 0 to 1, not %v", req.CoverageTarget)
	case req.Budget < 0:
		return fmt.Errorf("the budget must be positive, not %s", req.Budget)
	case req.Jobs < 0:
		return fmt.Errorf("the number of jobs must be positive, not %d", req.Jobs)
	case req.Shards < 0 || req.Shards > 0 && (req.Shard < 1 || req.Shard > req.Shards):
		return fmt.Errorf("there is no shard %d of %d; shards count from 1", req.Shard, req.Shards)
	case unknownKind >= 0:
		return fmt.Errorf("unknown kind of test %q; use unit, integration, regression or behavioral", req.Kinds[unknownKind])
	case req.Call == "" && req.Expect+req.Raises != "":
		return errors.New("an expected result needs the call that should give it")
	case req.Call != "" && (req.Expect == "") == (req.Raises == ""):
		return errors.New("a call needs either the result that it should give or the error that it should raise")
	case req.Call != "" && (len(req.Targets) != 1 || req.Update || req.Changed):
		return errors.New("a call needs the one file that it calls into, and goes with neither update nor changed")
	}
	return nil
}
