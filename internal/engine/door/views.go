package door

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// withProps gives a view the props that it needs, its content, and the callbacks that a user can set off.
func (s *Scene) withProps(p plan.Plan) plan.Plan {
	at := slices.IndexFunc(s.door.Params, func(param plan.Param) bool { return param.Name == plan.InProps })
	if at < 0 || p.Steps[p.Focus].Args[at].Kind != plan.Record {
		return p
	}
	props := p.Steps[p.Focus].Args[at]
	props.Fields = slices.Clone(props.Fields)
	var texts []string
	for i, field := range props.Type.Fields {
		v, ok := s.source.Usual(field, 0)
		isWanted := !field.Optional || v.Kind == plan.Func && strings.HasPrefix(field.Name, "on") || isContent(field.Name)
		switch {
		case !ok || !isWanted:
			v = plan.Value{Kind: plan.Omit}
		case v.Kind == plan.Int || v.Kind == plan.Float:
			v = s.number(field, props.Fields[i].Value)
		case v.Kind == plan.Bool && hasWord(field.Name, "open", "show", "visible"):
			v.Text = "true"
		case v.Kind == plan.String && (field.Name == "href" || field.Name == "to"):
			v = s.recast(v, plan.Param{Name: "next", Type: field.Type}, "", 0)
		case isLeaf(v):
			for nth := 0; nth == 0 || nth <= newcomer && v.Kind == plan.String && slices.Contains(texts, v.Text); nth++ {
				v = s.recast(v, field, s.noun(), nth)
			}
			texts = append(texts, v.Text)
		default:
			v = s.recastRows(v, inputs.Singular(field.Name), 0)
		}
		props.Fields[i].Value = v
	}
	return withArgument(p, p.Focus, at, withColumns(props))
}

// withColumns has a table's columns name a field that its rows have, where the types leave that open.
func withColumns(props plan.Value) plan.Value {
	namesField := func(f plan.Field) bool { return f.Value.Kind == plan.String && plan.NamesField(f.Name) }
	at := slices.IndexFunc(props.Fields, func(f plan.Field) bool {
		return f.Value.Kind == plan.List && holdsRows(f.Value) && len(f.Value.Items[0].Fields) > 0 && !slices.ContainsFunc(f.Value.Items[0].Fields, namesField)
	})
	if at < 0 {
		return props
	}
	row, nth := props.Fields[at].Value.Items[0], 0
	return props.Rewrite(func(column plan.Value) plan.Value {
		if i := slices.IndexFunc(column.Fields, namesField); i >= 0 {
			name := column.Fields[i].Value
			name.Text, nth = row.Fields[nth%len(row.Fields)].Name, nth+1
			column.Fields = replacedField(column.Fields, i, name)
		}
		return column
	})
}

func isContent(prop string) bool {
	return hasWord(prop, "children", "label", "title") || prop == "href" || prop == "className"
}

// withoutUnseenProps returns an entry without the content that a view takes and does not show.
func (t *Tour) withoutUnseenProps(e *evaluate.Entry) *evaluate.Entry {
	for i := 0; t.door.Door.Kind == plan.View && i < len(e.Plan.Steps[e.Plan.Focus].Args[0].Fields); i++ {
		props := e.Plan.Steps[e.Plan.Focus].Args[0]
		field := props.Type.Fields[i]
		if field.Optional && (field.Name == "children" || field.Name == "className") && props.Fields[i].Value.Kind != plan.Omit {
			props.Fields = replacedField(props.Fields, i, plan.Value{Kind: plan.Omit})
			e = t.ifSame(withArgument(e.Plan, e.Plan.Focus, 0, props), e)
		}
	}
	return e
}

// WithoutSpareAnswers returns an entry in which a write is answered with an empty object, if that makes no difference.
func (t *Tour) WithoutSpareAnswers(e *evaluate.Entry) *evaluate.Entry {
	for i := range t.fakeReplies(e.Plan) {
		if r := t.fakeReplies(e.Plan)[i]; r.Type.Kind == plan.Union && t.unit.RequestOf(e.Plan, plan.Check{Kind: plan.Called, Name: r.id}) != "" {
			if shorter := t.ifSame(r.Holding(plan.Value{Kind: plan.Record, Type: r.Type.Options[len(r.Type.Options)-1]}), e); shorter != e {
				return shorter
			}
		}
	}
	return e
}

// number returns a prop's. A position lies well within its total.
func (s *Scene) number(prop plan.Param, usual plan.Value) plan.Value {
	const total, position = 10, 5
	wanted := usual
	if hasWord(prop.Name, "total", "max", "pages") {
		wanted = plan.Integer(total)
	} else if hasWord(prop.Name, "current", "page", "step") {
		wanted = plan.Integer(position)
	}
	if fitted, fits := s.source.Fitted(wanted, prop); fits {
		return fitted
	}
	return usual
}

// actionMoves has a user do one more thing with what an entry shows: use a control, or fill in a form and send it.
func (s *Scene) actionMoves(e *evaluate.Entry) (moves []Move) {
	p, last := e.Plan, len(s.door.Params)-1
	if !s.door.Door.IsRendered() || !e.Usable() {
		return nil
	}
	add := func(when string, actions ...plan.Value) {
		done := p.Steps[p.Focus].Args[last]
		done.Items = slices.Concat(done.Items, actions)
		if slices.ContainsFunc(e.Checks, IsDialog) && len(done.Items) > 1 && done.Items[0].Text == actions[0].Text {
			// Its button has the name of the one that opens it.
			when += " in the dialog"
		}
		slot := inputs.Slot{Path: when}
		moves = append(moves, Move{Plan: withArgument(p, p.Focus, last, done), Kind: Act, When: when, Slot: slot})
	}
	var filling []plan.Value
	for _, control := range e.Outcome.Controls {
		if control.Name == plan.Enter {
			filling = append(filling, s.withEntry(control))
		}
	}
	isForm := slices.ContainsFunc(e.Outcome.Controls, func(control plan.Value) bool { return control.Name == plan.Submit })
	for _, control := range e.Outcome.Controls[:min(len(e.Outcome.Controls), limits.Controls)] {
		sight, _ := plan.SightOf(control.Text)
		name := strings.TrimSpace(sight.Name)
		if name == "" {
			name = "the " + sight.Role
		}
		switch {
		case control.Name == plan.Invokes:
			if call, ok := s.withArgumentOf(control, sight.Name); ok {
				add("after a call of "+memberName(sight.Name), call)
			}
		case control.Name == plan.Submit && len(filling) > 0:
			add("after the form is filled in and sent", append(slices.Clone(filling), control)...)
			add("after a click on "+name+" with nothing filled in", control)
		case control.Name == plan.Enter && !isForm:
			add("after typing into "+name, s.withEntry(control))
		case control.Name == plan.Choose:
			add("after choosing "+control.Items[0].Text, control)
		case control.Name != plan.Enter:
			add("after a click on "+name, control)
		}
	}
	return moves
}

// IsDialog reports whether a check is of one.
func IsDialog(c plan.Check) bool {
	sight, _ := plan.SightOf(c.Name)
	return strings.HasSuffix(sight.Role, "dialog")
}

func memberName(key string) string {
	if _, err := strconv.Atoi(key); err == nil || key == "" {
		return "its function"
	}
	return key
}

// withEntry gives a field the text that a user would type there. The control has the field's type, as in "email", for its item.
func (s *Scene) withEntry(control plan.Value) plan.Value {
	sight, _ := plan.SightOf(control.Text)
	name, text := sight.Name, &plan.Type{Kind: plan.String}
	switch kind := control.Items[0].Text; kind {
	case "number":
		text.Kind = plan.Int
	case "email", "password", "url", "date":
		name = kind
	}
	v, _ := s.cast(plan.Param{Name: strings.ReplaceAll(strings.ToLower(name), " ", "_"), Type: text}, s.noun(), newcomer)
	control.Items = []plan.Value{plan.Str(v.Text)}
	return control
}

// withArgumentOf gives the call of a hook's function its argument, if it takes one, and reports whether that could be made.
func (s *Scene) withArgumentOf(call plan.Value, member string) (plan.Value, bool) {
	if len(call.Items) == 0 {
		return call, true
	}
	function := s.door.Result
	if function == nil {
		return call, false
	}
	if at := slices.IndexFunc(function.Methods, func(m *plan.Callable) bool { return m.Name == member && len(m.Params) == 1 }); at >= 0 {
		function = &plan.Type{Kind: plan.Func, Options: []*plan.Type{function.Methods[at].Params[0].Type}}
	} else if at := slices.IndexFunc(function.Fields, func(f plan.Param) bool { return f.Name == member }); at >= 0 {
		function = function.Fields[at].Type
	} else if at, err := strconv.Atoi(member); err == nil && at < len(function.Options) {
		function = function.Options[at]
	}
	if function != nil && function.Kind == plan.Func && len(function.Options) == 0 {
		call.Items = nil
		return call, true
	}
	if function == nil || function.Kind != plan.Func || len(function.Options) != 1 || function.Options[0] == nil || function.Options[0].Kind == plan.Any {
		return call, false
	}
	param := plan.Param{Name: call.Items[0].Text, Type: function.Options[0]}
	v, ok := s.source.Usual(param, 1)
	call.Items = []plan.Value{s.recast(v, param, s.noun(), newcomer)}
	return call, ok && !v.Has(plan.Func, plan.Stub)
}

// offersMore reports whether an entry has controls that another lacks, as when a dialog has opened. One alone may only have been renamed.
func offersMore(e, before *evaluate.Entry) bool {
	added := slices.DeleteFunc(slices.Clone(e.Outcome.Controls), func(control plan.Value) bool {
		return slices.ContainsFunc(before.Outcome.Controls, func(old plan.Value) bool { return old.Text == control.Text })
	})
	return len(added) > 1 || len(e.Outcome.Controls) > len(before.Outcome.Controls)
}

// Loaded returns what a reader calls the rows that a view or a hook has fetched from a test's handler and shows, or "".
func (s *Scene) Loaded(e *evaluate.Entry) string {
	for _, r := range s.fakeReplies(e.Plan) {
		isRead := strings.HasPrefix(s.unit.RequestOf(e.Plan, plan.Check{Kind: plan.Called, Name: r.id}), "GET ")
		isShown := r.Value.Any(func(v plan.Value) bool {
			return v.Kind == plan.String && slices.ContainsFunc(e.Checks, func(c plan.Check) bool {
				return c.Kind == plan.Answers && (strings.HasSuffix(c.Name, v.Text) || oracle.Shows(c, v))
			})
		})
		switch {
		case !isRead || !isShown:
		case r.Value.Any(func(v plan.Value) bool { return v.Kind == plan.List && holdsRows(v) }):
			return english.Plural(r.Noun)
		default:
			return r.Noun
		}
	}
	return ""
}
