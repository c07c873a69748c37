package printer

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
)

// contrast says in a few words what a case is given that another is not, for when their titles do not tell them apart.
// It claims no cause, and is empty if it finds nothing to say.
func (p *printer) contrast(c, other *plan.Case) string {
	steps, others := c.Plan.Steps[:c.Plan.Focus+1], other.Plan.Steps[:other.Plan.Focus+1]
	for _, step := range slices.Backward(steps) {
		callable := p.m.Unit.Callables[step.Call]
		if callable == nil {
			continue
		}
		like := lastCall(others, step.Call)
		if like == nil && callable.Form == plan.Setter {
			return "with " + callable.Name
		}
		if like == nil && callable.Receiver != nil {
			return "after " + strings.Trim(callable.Name, "_")
		}
		for i := 0; like != nil && i < min(len(step.Args), len(like.Args), len(callable.Params)); i++ {
			if !inputs.Same(step.Args[i], like.Args[i]) {
				return contrastOf(callable.Params[i].Name, step.Args[i], like.Args[i])
			}
		}
	}
	for _, mock := range c.Plan.Mocks {
		if like, ok := plan.Lookup(other.Plan.Mocks, mock.Name); ok && !inputs.Same(mock.Value, like) {
			return contrastOf(plan.ShortName(mock.Name), mock.Value, like)
		}
	}
	return ""
}

func lastCall(steps []plan.Step, id string) *plan.Step {
	for _, step := range slices.Backward(steps) {
		if step.Call == id {
			return &step
		}
	}
	return nil
}

func contrastOf(name string, v, other plan.Value) string {
	isCollection := slices.Contains([]plan.Kind{plan.List, plan.Set, plan.Map}, v.Kind) && v.Kind == other.Kind
	switch {
	case v.Kind == plan.Omit, v.Kind == plan.Null:
		return "without " + name
	case other.Kind == plan.Omit, other.Kind == plan.Null:
		return "with " + name
	case isCollection && len(v.Items) == 0:
		return "with empty " + name
	case isCollection && len(v.Items) > len(other.Items):
		return "with more " + name
	case isCollection && len(v.Items) < len(other.Items):
		return "with fewer " + name
	case v.Kind == plan.Func:
		return "with other " + name + " result"
	}
	for _, field := range v.Fields {
		if like, ok := plan.Lookup(other.Fields, field.Name); ok && !inputs.Same(field.Value, like) {
			return contrastOf(field.Name, field.Value, like)
		}
	}
	return "with other " + name
}

// withContrast adds a contrast to a test's name, or to its prefix alone if the name has no room.
func withContrast(name, prefix, contrast string) string {
	if contrast == "" || strings.HasSuffix(name, Snake(contrast)) {
		return name
	}
	if len(name)+len("_"+contrast) > longestName {
		name = prefix
	}
	return name + "_" + Snake(contrast)
}
