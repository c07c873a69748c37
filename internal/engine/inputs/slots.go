package inputs

import (
	"slices"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Slot is a place in a plan that holds a value.
type Slot struct {
	// Param gives the slot's own name and its declared type.
	plan.Param
	// Path leads to it from the call, as in "order.total".
	Path  string
	Value plan.Value
	// Step is the index of the step that it is in, or -1 in a mock.
	Step int
	// Depth is 0 for an argument or a mock, and one more inside each value.
	Depth int
	// Guessed says that its type, or one around it, is not declared.
	Guessed bool
	// OneOfMany says that it is an optional field among so many that a value gives only those that it is about.
	OneOfMany bool

	// nth tells apart neighbours of one type, so that their plain values differ.
	nth int
	// calls counts the fakes whose replies it lies in.
	calls int
	// at is where the plan holds Value. Only the owner of a private copy may write there.
	at  *plan.Value
	set func(plan.Value) plan.Plan
}

// InFake reports whether the slot is a fake function, or lies in the reply of one.
func (slot Slot) InFake() bool { return slot.calls > 0 || slot.Value.Kind == plan.Func }

// Holding returns the slot's plan with v in the slot, whatever its type allows.
func (slot Slot) Holding(v plan.Value) plan.Plan { return slot.set(v) }

var (
	anyType    = &plan.Type{Kind: plan.Any}
	stringType = &plan.Type{Kind: plan.String}
	// noType has no values.
	noType = &plan.Type{Kind: plan.Union}
)

// Slots lists the slots of a plan, parents before their parts. It leaves out idle fakes, and values that count.
func (s *Source) Slots(p plan.Plan) []Slot {
	values := 0
	p.Walk(func(plan.Value) { values++ })
	slots := make([]Slot, 0, values)
	for i, step := range p.Steps {
		params := s.paramsOf(step)
		for j, arg := range step.Args {
			if j >= len(params) {
				break
			}
			param := params[j]
			param.Name = nameOf(s.unit.Callables[step.Call], param)
			slots = s.appendSlots(slots, Slot{
				Param: param, Path: param.Name, Value: arg, Step: i, nth: ordinal(params, j), at: &step.Args[j],
				set: func(v plan.Value) plan.Plan {
					q := p
					q.Steps = slices.Clone(p.Steps)
					q.Steps[i].Args = replaced(step.Args, j, v)
					return q
				},
			})
		}
	}
	for i, mock := range p.Mocks {
		d := s.unit.Dependency(mock.Name)
		slots = s.appendSlots(slots, Slot{
			Param: plan.Param{Name: d.Name, Type: d.Type}, Path: d.Name, Value: mock.Value, Step: -1, at: &p.Mocks[i].Value,
			set: func(v plan.Value) plan.Plan {
				q := p
				q.Mocks = replaced(p.Mocks, i, plan.Field{Name: mock.Name, Value: v})
				return q
			},
		})
	}
	return slots
}

// nameOf returns the name that says what a parameter holds, which for a setter is the property's.
func nameOf(c *plan.Callable, param plan.Param) string {
	if c != nil && c.Form == plan.Setter && IsVague(param.Name) {
		return c.Name
	}
	return param.Name
}

func (s *Source) paramsOf(step plan.Step) []plan.Param {
	if c := s.unit.Callables[step.Call]; c != nil {
		return c.Params
	}
	if len(step.Args) == 1 && step.Args[0].Type != nil {
		t := step.Args[0].Type
		return []plan.Param{{Name: lowerFirst(lastWord(t.Name)), Type: t}}
	}
	return nil
}

func (s *Source) appendSlots(slots []Slot, slot Slot) []Slot {
	v := slot.Value
	if v.Idle && !slot.Optional || v.Counts {
		return slots
	}
	slot.Type = s.typeOf(slot.Param)
	slot.Guessed = slot.Guessed || slot.Type.Guessed || slot.Type.Kind == plan.Any || v.Type != nil && v.Type.Guessed
	slots = append(slots, slot)
	if v.Type == nil || v.Idle || v.OffType || v.Type.Kind == plan.Literal || v.Type.Closed {
		return slots
	}
	child := func(param plan.Param, path string, value *plan.Value, nth int, with func(plan.Value) plan.Value) {
		slots = s.appendSlots(slots, Slot{
			Param: param, Path: path, Value: *value, at: value, Step: slot.Step, Depth: slot.Depth + 1, Guessed: slot.Guessed, nth: nth,
			calls: slot.calls + boolInt(v.Kind == plan.Func),
			set:   func(part plan.Value) plan.Plan { return slot.set(with(part)) },
		})
	}
	for i := range v.Items {
		param, path, nth := s.itemParam(slot, i)
		child(param, path, &v.Items[i], nth, func(part plan.Value) plan.Value {
			whole := v
			whole.Items = replaced(v.Items, i, part)
			return whole
		})
	}
	for i, f := range v.Fields {
		param, nth := plan.Param{Name: f.Name, Type: f.Value.Type}, slot.nth
		if i < len(v.Type.Fields) {
			param, nth = v.Type.Fields[i], nth+ordinal(v.Type.Fields, i)
		}
		own := len(slots)
		child(param, slot.Path+"."+f.Name, &v.Fields[i].Value, nth, func(part plan.Value) plan.Value {
			whole := v
			whole.Fields = replaced(v.Fields, i, plan.Field{Name: f.Name, Value: part})
			return whole
		})
		if own < len(slots) {
			slots[own].OneOfMany = param.Optional && v.Kind == plan.Record && len(v.Fields) > limits.ManyFields
		}
	}
	return slots
}

// itemParam describes the slot of the i-th item of the value in a slot.
func (s *Source) itemParam(slot Slot, i int) (param plan.Param, path string, nth int) {
	v, t := slot.Value, slot.Value.Type
	param, path, nth = plan.Param{Name: Singular(slot.Name), Type: t.Elem}, slot.Path+"[]", slot.nth+i
	switch v.Kind {
	case plan.Map:
		nth = slot.nth + i/2
		if i%2 == 0 {
			param = plan.Param{Name: "key", Type: keyType(t)}
		} else if key := v.Items[i-1]; key.Kind == plan.String && s.keywords[key.Text] {
			// The code asks for this key, which is then as good as a field's name.
			param.Name, nth = key.Text, slot.nth
		}
	case plan.Tuple:
		if i < len(t.Options) {
			param.Type = t.Options[i]
		}
	case plan.Make:
		if c := s.unit.Callables[v.Name]; c != nil && i < len(c.Params) {
			param, nth = c.Params[i], slot.nth+ordinal(c.Params, i)
			path = slot.Path + "." + param.Name
		}
	case plan.Func:
		param.Name, path = slot.Name, slot.Path+"()"
		if t.Elem == nil {
			param.Type = noType
		}
	case plan.Throw:
		param, path = plan.Param{Name: "error", Type: &plan.Type{Kind: plan.Union, Options: t.Throws}}, slot.Path
	case plan.Path:
		param, path = plan.Param{Name: "content", Type: v.Items[i].Type}, slot.Path+".content"
	}
	return param, path, nth
}

func keyType(t *plan.Type) *plan.Type {
	if t.Key == nil {
		return stringType
	}
	return t.Key
}

// typeOf returns the type that the search uses for a parameter.
func (s *Source) typeOf(p plan.Param) *plan.Type {
	switch {
	case p.Type == nil:
		return anyType
	case s.paths[p.Name] && !p.Variadic && (p.Type.Kind == plan.Any || slices.ContainsFunc(alternatives(p.Type), takesText)):
		return s.asPathType(p.Type)
	}
	return p.Type
}

// asPathType returns the type of a text that has turned out to be a path. It may still be absent, if it could be before.
func (s *Source) asPathType(t *plan.Type) *plan.Type {
	at := slices.IndexFunc(alternatives(t), isNothing)
	if at < 0 {
		return s.unit.PathType
	}
	if s.optionalPaths[t] == nil {
		s.optionalPaths[t] = &plan.Type{Kind: plan.Union, Options: []*plan.Type{s.unit.PathType, alternatives(t)[at]}}
	}
	return s.optionalPaths[t]
}

func takesText(t *plan.Type) bool {
	return t.Kind == plan.String || t.Kind == plan.Any || t.Kind == plan.Path
}

// ordinal counts the earlier parameters that would get the same plain value.
func ordinal(params []plan.Param, i int) int {
	n := 0
	for _, earlier := range params[:i] {
		if earlier.Type != nil && params[i].Type != nil && earlier.Type.Kind == params[i].Type.Kind && earlier.Type.Kind != plan.Func &&
			!earlier.Optional && suggestAlike(earlier.Name, params[i].Name, earlier.Type) {
			n++
		}
	}
	return n
}

func suggestAlike(a, b string, t *plan.Type) bool {
	h := hintFor(a)
	if h != hintFor(b) {
		return false
	}
	// Each has a placeholder of its own.
	return h != noHint || !takesText(t) || IsVague(a) && IsVague(b)
}

// With returns the slot's plan with v in the slot, if the slot's type allows v.
func (s *Source) With(slot Slot, v plan.Value) (plan.Plan, bool) {
	fitted, ok := s.fitParam(v, slot.Param, false)
	if !ok && slot.Type.Guessed && slot.Depth == 0 && !slot.Variadic && v.Type != nil {
		fitted, ok = s.fitAny(v, false)
	}
	if !ok {
		return plan.Plan{}, false
	}
	return slot.set(fitted), true
}

// appendWith appends the plans that put each allowed value in the slot.
func (s *Source) appendWith(plans []plan.Plan, slot Slot, values ...plan.Value) []plan.Plan {
	for _, v := range values {
		if Same(v, slot.Value) {
			continue
		}
		if p, ok := s.With(slot, v); ok {
			plans = append(plans, p)
		}
	}
	return plans
}

func replaced[T any](list []T, i int, item T) []T {
	list = slices.Clone(list)
	list[i] = item
	return list
}

func without[T any](list []T, from, to int) []T { return slices.Concat(list[:from], list[to:]) }
