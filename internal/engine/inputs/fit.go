package inputs

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"assay/internal/engine/plan"
)

// Adopt gives types to the values of a plan that a language parsed, and fills
// in the arguments that it left out. It fails if a call does not fit.
func (s *Source) Adopt(p plan.Plan) (plan.Plan, bool) {
	if p.Focus < 0 || p.Focus >= len(p.Steps) {
		return p, false
	}
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		params := s.paramsOf(step)
		if step.Call == "" && params == nil {
			params = []plan.Param{{Type: s.boundType(p, i)}}
		} else if step.Call != "" && s.unit.Callables[step.Call] == nil {
			return p, false
		}
		args, ok := s.fitArgs(step.Args, params, true)
		if !ok {
			return p, false
		}
		p.Steps[i].Args = args
	}
	mocks := p.Mocks
	p.Mocks = nil
	for _, mock := range mocks {
		// The search adds a plain mock for any that is needed and does not fit.
		if d := s.unit.Dependency(mock.Name); d != nil {
			if v, ok := s.fit(mock.Value, d.Type, true); ok {
				p.Mocks = append(p.Mocks, plan.Field{Name: mock.Name, Value: v})
			}
		}
	}
	return p, true
}

// boundType returns the type that later steps expect of the value that step i binds.
func (s *Source) boundType(p plan.Plan, i int) *plan.Type {
	for _, step := range p.Steps[i+1:] {
		c := s.unit.Callables[step.Call]
		if c == nil {
			continue
		}
		if step.Receiver != nil && step.Receiver.Index() == i {
			return c.Receiver
		}
		for j, arg := range step.Args {
			if arg.Kind == plan.Var && arg.Index() == i && j < len(c.Params) {
				return c.Params[j].Type
			}
		}
	}
	return anyType
}

func (s *Source) fitArgs(args []plan.Value, params []plan.Param, trusted bool) ([]plan.Value, bool) {
	if len(args) > len(params) {
		return nil, false
	}
	fitted := make([]plan.Value, len(params))
	for i, param := range params {
		arg := plan.Value{Kind: plan.Omit}
		if i < len(args) {
			arg = args[i]
		}
		var ok bool
		if fitted[i], ok = s.fitParam(arg, param, trusted); !ok {
			return nil, false
		}
	}
	return fitted, true
}

// Fitted types v for a parameter, if that allows it.
func (s *Source) Fitted(v plan.Value, param plan.Param) (plan.Value, bool) {
	return s.fitParam(v, param, false)
}

// fitParam types v for a parameter. A trusted value comes from the project
// itself, and so outranks a guessed type.
func (s *Source) fitParam(v plan.Value, param plan.Param, trusted bool) (plan.Value, bool) {
	t := s.typeOf(param)
	if v.Kind == plan.Omit {
		if param.Variadic && !param.Optional {
			return s.fit(plan.Value{Kind: t.Kind}, t, trusted)
		}
		return plan.Value{Kind: plan.Omit}, param.Optional
	}
	return s.fit(v, t, trusted)
}

func (s *Source) fit(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	if t == nil {
		t = anyType
	}
	if v.OffType || v.Kind == plan.Var {
		return v, true
	}
	fitted, ok := s.fitExactly(v, t, trusted)
	if !ok && trusted && t.Guessed {
		return s.fitAny(v, trusted)
	}
	return fitted, ok
}

func (s *Source) fitExactly(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	isSample := slices.ContainsFunc(t.Samples, func(sample plan.Value) bool { return Same(sample, v) })
	if t.Closed {
		v.Type = t
		return named(v), isSample || trusted && v.Kind == t.Kind
	}
	if isSample && v.Kind != t.Kind && v.Kind != plan.Make && t.Kind == plan.Instance {
		v.Type = t
		return v, true
	}
	switch t.Kind {
	case plan.Any:
		return s.fitAny(v, trusted)
	case plan.Union:
		return s.fitOneOf(v, t.Options, trusted)
	case plan.Literal:
		literal := *t.Value
		literal.Type = t
		return literal, Same(v, literal) || sameNumber(v, literal)
	case plan.Int, plan.Float:
		fitted, ok := fitNumber(v, t)
		if ok && trusted && s.unit.Dynamic && v.Kind == plan.Int && t.Kind == plan.Float {
			// Where the project passes 1 for a float, 1.0 may give another result.
			fitted.Kind, fitted.Text = plan.Int, v.Text
		}
		return fitted, ok
	case plan.Instance:
		return s.fitMake(v, t, trusted)
	case plan.Record, plan.Stub:
		return s.fitFields(v, t, trusted)
	case plan.Func:
		return s.fitFake(v, t, trusted)
	case plan.Bytes:
		if v.Kind == plan.String {
			v = plan.Binary([]byte(v.Text))
		}
	}
	if v.Kind != t.Kind {
		return v, false
	}
	v.Type = t
	if v.Kind == plan.Path {
		// Its name says whether it is passed as a text or as an object, which is for the place to decide.
		v.Name = t.Name
		return v, true
	}
	size := float64(utf8.RuneCountInString(v.Text) + len(v.Items))
	if t.Range != nil && v.Kind != plan.Time && (size < t.Range.Min || size > t.Range.Max) {
		return v, false
	}
	return s.fitItems(named(v), t, trusted)
}

// named gives an input the name of its type, unless its kind has another use for that.
func named(v plan.Value) plan.Value {
	hasOwnName := v.Kind == plan.Ref || v.Kind == plan.Make || v.Kind == plan.Regex || v.Kind == plan.Error && v.Name != ""
	if v.Kind == v.Type.Kind && !hasOwnName {
		v.Name = v.Type.Name
	}
	return v
}

func (s *Source) fitOneOf(v plan.Value, options []*plan.Type, trusted bool) (plan.Value, bool) {
	ranks := []func(*plan.Type) bool{
		func(t *plan.Type) bool { return t == v.Type },
		func(t *plan.Type) bool { return t.Kind == v.Kind && t.Name == v.Name },
		func(t *plan.Type) bool { return t.Kind == v.Kind },
		func(t *plan.Type) bool { return t.Kind != v.Kind },
	}
	for _, applies := range ranks {
		for _, option := range options {
			if option == nil || !applies(option) {
				continue
			}
			if fitted, ok := s.fitExactly(v, option, trusted); ok {
				return fitted, true
			}
		}
	}
	return v, false
}

func (s *Source) fitAny(v plan.Value, trusted bool) (plan.Value, bool) {
	if fitted, ok := s.fitOneOf(v, s.unit.AnyTypes, trusted); ok && fitted.Kind == v.Kind || !s.unit.Dynamic {
		return fitted, ok
	}
	t := &plan.Type{Kind: v.Kind, Name: v.Name, Guessed: true, Elem: anyType}
	switch v.Kind {
	case plan.Ref:
		t.Kind, t.Value = plan.Literal, new(v)
	case plan.Make:
		t.Kind, t.Makers = plan.Instance, []*plan.Callable{s.unit.Callables[v.Name]}
	case plan.Tuple:
		t.Options = slices.Repeat([]*plan.Type{anyType}, len(v.Items))
	case plan.Map:
		t.Key = anyType
	case plan.Record:
		for _, f := range v.Fields {
			t.Fields = append(t.Fields, plan.Param{Name: f.Name, Type: anyType, Optional: v.Name == ""})
		}
	case plan.Object, plan.Yields, plan.Opaque, plan.Omit, plan.Stub, plan.Func, plan.Throw, plan.Echo:
		return v, false
	}
	return s.fitExactly(v, t, trusted)
}

func fitNumber(v plan.Value, t *plan.Type) (plan.Value, bool) {
	n, ok := v.Numeric()
	if !ok || t.Range != nil && !(n >= t.Range.Min && n <= t.Range.Max) { // NaN fails too.
		return v, false
	}
	switch {
	case t.Kind == plan.Float:
		v = plan.Number(n)
	case v.Kind == plan.Float:
		if n != math.Trunc(n) || math.Abs(n) > 1<<53 {
			return v, false
		}
		v = plan.Integer(int64(n))
	}
	// A float cannot hold the bounds of 64-bit types exactly.
	if t.Kind == plan.Int && t.Range != nil && math.Abs(n) >= 1<<63 {
		_, signed := strconv.ParseInt(v.Text, 10, 64)
		_, unsigned := strconv.ParseUint(v.Text, 10, 64)
		if signed != nil && (unsigned != nil || t.Range.Min < 0) {
			return v, false
		}
	}
	v.Type, v.Name = t, t.Name
	return v, true
}

func (s *Source) fitMake(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	maker := s.unit.Callables[v.Name]
	if v.Kind != plan.Make || maker == nil || maker.Receiver != nil {
		return v, false
	}
	if !slices.Contains(t.Makers, maker) && (maker.Result == nil || maker.Result.Name != t.Name) {
		return v, false
	}
	var ok bool
	v.Type = t
	v.Items, ok = s.fitArgs(v.Items, maker.Params, trusted)
	return v, ok
}

func (s *Source) fitFields(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	given := v.Fields
	if v.Kind == plan.Map && t.Kind == plan.Record {
		for i := 0; i+1 < len(v.Items); i += 2 {
			given = append(given, plan.Field{Name: v.Items[i].Text, Value: v.Items[i+1]})
		}
	} else if v.Kind != t.Kind {
		return v, false
	}
	fitted := plan.Value{Kind: t.Kind, Name: t.Name, Type: t, Fields: make([]plan.Field, len(t.Fields))}
	used := 0
	for i, param := range t.Fields {
		value := plan.Value{Kind: plan.Omit}
		if at := slices.IndexFunc(given, func(f plan.Field) bool { return f.Name == param.Name }); at >= 0 {
			value = given[at].Value
			used++
		}
		value, ok := s.fitParam(value, param, trusted)
		if !ok {
			return v, false
		}
		fitted.Fields[i] = plan.Field{Name: param.Name, Value: value}
	}
	return fitted, used == len(given)
}

func (s *Source) fitItems(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	if v.Kind == plan.Tuple && t.Options != nil && len(v.Items) != len(t.Options) || v.Kind == plan.Map && len(v.Items)%2 != 0 {
		return v, false
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		itemType := t.Elem
		if v.Kind == plan.Tuple && t.Options != nil {
			itemType = t.Options[i]
		} else if v.Kind == plan.Map && i%2 == 0 {
			itemType = keyType(t)
		}
		if item.Kind == plan.Path {
			continue
		}
		var ok bool
		if v.Items[i], ok = s.fit(item, itemType, trusted); !ok {
			return v, false
		}
	}
	return v, true
}
