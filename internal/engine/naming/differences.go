package naming

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// differences returns a clause for each input in which p departs from base,
// the most striking first.
func (n *Namer) differences(p, base plan.Plan) []string {
	usual := map[string]plan.Value{}
	for _, slot := range n.inputsOf(base) {
		if _, listed := usual[slot.Path]; !listed || slot.Step == base.Focus && slot.Depth == 0 {
			usual[slot.Path] = slot.Value
		}
	}
	var striking, plain, told []string
	for _, slot := range n.inputsOf(p) {
		old, known := usual[slot.Path]
		if known && inputs.Same(old, slot.Value) || !known && slot.Value.Kind == plan.Omit ||
			slices.ContainsFunc(told, func(path string) bool { return within(slot.Path, path) }) {
			continue
		}
		phrase, isStriking := n.state(slot, old)
		// A mock that the base did not need matters only if it is out of the ordinary.
		if phrase == "" || slot.Type.Kind == plan.Literal || slot.Step < 0 && !known && !isStriking {
			continue
		}
		told = append(told, slot.Path)
		if isStriking {
			striking = append(striking, phrase)
		} else {
			plain = append(plain, phrase)
		}
	}
	if loop := n.loop(p); loop != "" {
		striking = append([]string{"called after " + loop}, striking...)
	} else if calls := n.setupCalls(p); len(calls) > 0 && !slices.Equal(calls, n.setupCalls(base)) {
		striking = append(striking, "called after "+strings.Join(calls[:min(len(calls), 3)], ", "))
	}
	return slices.Concat(striking, plain)
}

func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[("))
}

// inputsOf returns the slots of the focus first, then those that lead up to it.
func (n *Namer) inputsOf(p plan.Plan) []inputs.Slot {
	slots := slices.DeleteFunc(n.source.Slots(p), func(slot inputs.Slot) bool { return slot.Step > p.Focus })
	for i, slot := range slots {
		if slot.Step < 0 {
			continue
		}
		if c := n.unit.Callables[p.Steps[slot.Step].Call]; c != nil && c.Form == plan.Setter && slot.Depth == 0 {
			slots[i].Path = c.Name
		} else if _, field, nested := strings.Cut(slot.Path, "."); c == nil && nested {
			// The fields of a receiver need no owner before them.
			slots[i].Path = field
		}
	}
	slices.SortStableFunc(slots, func(a, b inputs.Slot) int { return points(b.Step == p.Focus, 1) - points(a.Step == p.Focus, 1) })
	return slots
}

// loop counts the calls of a method that a plan repeats ahead of its focus, or returns "".
func (n *Namer) loop(p plan.Plan) string {
	at := slices.IndexFunc(p.Steps, func(step plan.Step) bool { return step.Times > 0 })
	if at < 0 {
		return ""
	}
	calls := 0
	for _, step := range p.Steps[:p.Focus] {
		if step.Call == p.Steps[at].Call {
			calls += max(step.Times, 1)
		}
	}
	name := n.unit.Callables[p.Steps[at].Call].Name
	if name == plan.Invoke {
		return english.Count(calls, "call")
	}
	return english.Count(calls, "call") + " of " + name
}

func (n *Namer) setupCalls(p plan.Plan) []string {
	var names []string
	for _, step := range p.Steps[:p.Focus] {
		if c := n.unit.Callables[step.Call]; c != nil && c.Form == plan.Method && !c.Reads && !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// state describes the value in a slot, or returns "" to leave that to its parts.
func (n *Namer) state(slot inputs.Slot, old plan.Value) (phrase string, striking bool) {
	v := slot.Value
	subject, verb := strings.NewReplacer("[]", "", "()", "").Replace(slot.Path), "is"
	if names := strings.Split(subject, "."); len(names) > 2 {
		subject = strings.Join(names[len(names)-2:], ".")
	}
	if strings.HasSuffix(slot.Path, "()") {
		verb = "returns"
	} else if strings.HasSuffix(slot.Path, "[]") {
		verb = "has"
	}
	edge := inputs.Edge(v)
	switch {
	case v.Kind == plan.Throw:
		return subject + " fails", true
	case v.Kind == plan.Echo:
		return subject + " returns its argument", false
	case v.Kind == plan.Omit:
		return subject + " is omitted", true
	case v.Kind == plan.Path && edge == "" && len(old.Items) > 0 && v.Items[0].Kind != old.Items[0].Kind:
		if v.Items[0].Kind == plan.Record {
			return subject + " is a folder", true
		}
		return subject + " is a file", true
	case verb == "is" && edge != "" && edge != inputs.Absent && (edge != inputs.Negative || v.Text == "-1"):
		return subject + " is " + edge, true
	}
	isRecord := v.Kind == plan.Record && old.Kind == plan.Record || v.Kind == plan.Make && v.Name == old.Name
	if text, ok := n.short(v, maxLiteral); ok && !isRecord {
		return subject + " " + verb + " " + text, edge != "" || v.OffType
	}
	if (v.Kind == plan.List || v.Kind == plan.Set) && len(v.Items) != len(old.Items) && verb != "has" {
		if verb == "is" {
			verb = "has"
		}
		return subject + " " + verb + " " + english.Count(len(v.Items), "item"), false
	}
	if v.Kind == plan.String {
		return subject + " " + verb + " " + n.describe(v), false
	}
	return "", false
}
