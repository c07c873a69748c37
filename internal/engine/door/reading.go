package door

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
)

// Part returns a part of an entry's answer. For a plain call, the body is the result.
func Part(e *evaluate.Entry, name string) plan.Value {
	result := e.Focus().Value
	switch {
	case result == nil:
		return plan.Value{}
	case result.Kind != plan.Answer && name == plan.BodyPart:
		return *result
	}
	part, _ := plan.Lookup(result.Fields, name)
	return part
}

// Shown returns the rows that the answer holds or speaks of.
func (s *Scene) Shown(e *evaluate.Entry) []int {
	return s.rowsIn(e.Plan, Part(e, plan.BodyPart))
}

// Listed returns those of them that the call found by itself, and gave as some among many.
func (s *Scene) Listed(e *evaluate.Entry) []int {
	var lists plan.Value
	Part(e, plan.BodyPart).Walk(func(v plan.Value) {
		isOutput := v.Kind == plan.String && s.door.Door.Kind == plan.Command
		if v.Kind == plan.List || v.Kind == plan.Yields || v.Kind == plan.Page || isOutput {
			lists.Items = append(lists.Items, v)
		}
	})
	return slices.DeleteFunc(s.rowsIn(e.Plan, lists), func(row int) bool {
		// Every page greets its user.
		return s.isNamed(e.Plan, row) || row == s.actor(e.Plan) && lists.Has(plan.Page)
	})
}

func (s *Scene) rowsIn(p plan.Plan, shown plan.Value) []int {
	return slices.DeleteFunc(s.rows(p, nil), func(row int) bool {
		texts := s.texts(p, row)
		return !shown.Any(func(v plan.Value) bool {
			return v.Kind == plan.Var && v.Index() == row ||
				v.Kind == plan.String && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(v.Text, text) })
		})
	})
}

// Changed returns the given rows that the call changes or deletes.
func (s *Scene) Changed(e *evaluate.Entry) []int {
	return slices.DeleteFunc(s.rows(e.Plan, nil), func(row int) bool {
		name := plan.GivenRow(s.tableAt(e.Plan, row).Table.Name, row)
		now, _ := plan.Lookup(e.Outcome.Stored, name)
		return now.Kind != plan.Null && !slices.ContainsFunc(e.Checks, func(c plan.Check) bool { return c.Kind == plan.Stores && c.Name == name })
	})
}

// Acts reports whether an entry stores something, or has a collaborator act.
func (s *Scene) Acts(e *evaluate.Entry) bool {
	return len(s.Writes(e)) > 0 || slices.ContainsFunc(e.Checks, func(c plan.Check) bool {
		isState, isChanged := StateOf(e, c)
		isLookUp := s.door.Door.Tables == nil && verbOf(c.Name) == plan.Reads
		return c.Kind == plan.Stores && !c.Untouched || c.Kind == plan.Leaves || c.Kind == plan.Called && len(c.Calls) > 0 && !isLookUp || isState && isChanged
	})
}

// Writes returns what an entry has a scripted database, or a fake store, change.
func (s *Scene) Writes(e *evaluate.Entry) (writes []*plan.Statement) {
	for _, ran := range e.Outcome.Statements {
		if d := s.unit.Dependency(ran.Name); d != nil && d.Statement.Verb != plan.Reads && d.Statement.Verb != plan.Controls {
			writes = append(writes, d.Statement)
		}
	}
	return append(writes, s.fakeWrites(e)...)
}

// StateOf reports whether a check is of a part of the answer that was there before the request, such as a
// session, and whether the request has changed that.
func StateOf(e *evaluate.Entry, c plan.Check) (isState, isChanged bool) {
	before, isState := plan.Lookup(e.Outcome.Held, c.Name)
	return isState && c.Kind == plan.Answers, !oracle.Matches(before, c.Want)
}

// newKey matches a random UUID, which a store makes anew in each run. A scene's own begin with zeros.
var newKey = regexp.MustCompile(`(?:0{0,7}[1-9a-f][0-9a-f]{0,7})-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}`)

// Gist identifies all that a call did, however its plan numbers the rows.
func Gist(e *evaluate.Entry) uint64 {
	all := plan.Value{Text: e.Failure}
	for _, c := range e.Checks {
		table, _, _ := plan.SplitStored(c.Name)
		want := oracle.Expected(c)
		if want.Kind == plan.Page {
			want.Items = Part(e, c.Name).Items
		}
		if isState, isChanged := StateOf(e, c); isState && isChanged {
			table += " changed"
		}
		all.Fields = append(all.Fields, plan.Field{Name: table, Value: want})
	}
	row := func(step int) string { return strconv.FormatUint(inputs.ValueKey(firstText(e.Plan.Steps[step])), 16) }
	return inputs.ValueKey(all.Rewrite(func(v plan.Value) plan.Value {
		if v.Kind == plan.Var {
			v.Text = row(v.Index())
		}
		v.Text = newKey.ReplaceAllString(plan.RowMark.ReplaceAllString(v.Text, "$2"), "")
		return v
	}))
}

func firstText(step plan.Step) plan.Value {
	if at := slices.IndexFunc(step.Args, func(v plan.Value) bool { return v.Kind == plan.String }); at >= 0 {
		return step.Args[at]
	}
	return plan.Str(step.Call)
}
