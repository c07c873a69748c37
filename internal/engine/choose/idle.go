package choose

import (
	"slices"

	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// addsNothingTo reports whether a case, with its assertions trimmed, has nothing left to add to the first.
func (c *Case) addsNothingTo(first *Case) bool {
	return c.Role != Typical && (isBlurred(c) || c.showsSetUp() || c.saysNothingNew(first))
}

// isBlurred reports whether a case asserts a call of which it can tell no argument.
func isBlurred(c *Case) bool {
	return slices.ContainsFunc(c.Entry.Checks, func(check plan.Check) bool {
		return len(check.Calls) > 1 && slices.ContainsFunc(check.Calls, func(call plan.Call) bool {
			args := call.Arguments().Parts()
			return len(args) > 0 && !slices.ContainsFunc(args, func(v plan.Value) bool { return v.Kind != plan.Opaque })
		})
	})
}

// showsNothing reports whether a call has no result to speak of, and leaves all that its case reads as it was.
func (c *Case) showsNothing() bool {
	result := c.Entry.Focus().Value
	return c.Role != Typical && (result == nil || oracle.Nothing(*result)) && len(c.Idle) == len(c.Checks) &&
		slices.ContainsFunc(c.Checks, func(check plan.Check) bool { return check.Step > c.Plan.Focus })
}

// showsSetUp reports whether a case that only kills mutants does so by an earlier call of its function, and its own call shows nothing.
func (c *Case) showsSetUp() bool {
	return c.Role == Killer && len(c.Idle) == len(c.Checks) && Calls(c.Plan, c.Plan.Steps[c.Plan.Focus].Call) > 0 && !c.Plan.HasLoop()
}

// saysNothingNew reports whether a case that kills no mutant reads back just what the first one does.
func (c *Case) saysNothingNew(first *Case) bool {
	return c != first && len(c.mutants) == 0 && !slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
		return check.Step <= c.Plan.Focus || !slices.ContainsFunc(first.Checks, func(usual plan.Check) bool {
			isSame := usual.Kind == check.Kind && first.Plan.Steps[usual.Step].Call == c.Plan.Steps[check.Step].Call
			return isSame && inputs.Same(oracle.Expected(usual), oracle.Expected(check))
		})
	})
}
