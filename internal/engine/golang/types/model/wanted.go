package model

import (
	"go/ast"
	"go/types"
	"slices"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

const (
	// mostWanted is how many fields of one struct a target may read, and still have each spelled out in every test.
	mostWanted = 5
	// deepestWanted is how far into an argument that holds, as in a list of structs that each point to another.
	deepestWanted = 3
)

// fillWhatIsRead has the structs that a target gets, from its fakes too, hold the numbers, strings and times that it reads,
// in place of those that happen to be declared first.
func (m *Model) fillWhatIsRead() {
	for _, target := range m.Targets {
		if target.Skip != "" {
			continue
		}
		for _, c := range append([]*plan.Callable{target.Callable}, target.Doors[min(1, len(target.Doors)):]...) {
			done := fitting{m.facts.touchedBy(m.Functions[target]), target, c.ID, IsRoute(c)}
			c.Receiver = m.fitted(c.Receiver, done, 0)
			for i, param := range c.Params {
				c.Params[i].Type = m.fitted(param.Type, done, 0)
			}
		}
	}
}

// fitting is what a target does with fields.
type fitting struct {
	*touched
	target *plan.Target
	// call is the ID of the callable that reaches it.
	call string
	// isRoute says that it is a handler, whose receiver has the services of all the others too.
	isRoute bool
}

// fitted returns a type as some code needs it. That is the type itself if nothing in it changes.
func (m *Model) fitted(t *plan.Type, done fitting, depth int) *plan.Type {
	if t == nil || depth > deepestWanted {
		return t
	}
	own := *t
	switch t.Kind {
	case plan.List, plan.Map:
		own.Elem = m.fitted(t.Elem, done, depth+1)
	case plan.Union:
		own.Options = slices.Clone(t.Options)
		for i, option := range t.Options {
			own.Options[i] = m.fitted(option, done, depth+1)
		}
	case plan.Stub:
		own.Fields = slices.Clone(t.Fields)
		for i, method := range t.Fields {
			own.Fields[i].Type = m.fitted(method.Type, done, depth)
		}
	case plan.Func:
		// A reply that may echo an argument has that argument's very type.
		if !slices.Contains(t.Options, t.Elem) || t.Elem == nil {
			own.Elem = m.fitted(t.Elem, done, depth+1)
		}
	case plan.Record:
		own.Fields = m.fittedFields(t, t.Fields, done, depth)
	case plan.Instance:
		at := slices.IndexFunc(t.Makers, func(c *plan.Callable) bool { return CallOf(c).Keyed })
		if at < 0 || depth > 0 {
			return t
		}
		own.Makers = slices.Clone(t.Makers)
		literal := *t.Makers[at]
		literal.ID, literal.Result = literal.ID+" for "+done.call, &own
		literal.Params = m.fittedFields(t, literal.Params, done, depth)
		if !done.isRoute {
			m.spare(&own, &literal, done.target)
		}
		m.Callables[literal.ID], own.Makers[at] = &literal, &literal
	}
	if t.Kind != plan.Instance && own.Elem == t.Elem && slices.Equal(own.Options, t.Options) && slices.Equal(own.Fields, t.Fields) {
		return t
	}
	m.copies = append(m.copies, &own)
	return &own
}

func (m *Model) fittedFields(t *plan.Type, fields []plan.Param, done fitting, depth int) []plan.Param {
	if m.named[t.Name] == nil {
		return fields
	}
	u, isStruct := load.Deref(m.named[t.Name]).Underlying().(*types.Struct)
	if !isStruct {
		return fields
	}
	fields = slices.Clone(fields)
	byName := map[string]*types.Var{}
	var wanted []int
	for f := range u.Fields() {
		byName[f.Name()] = f.Origin()
	}
	for i, field := range fields {
		switch f := byName[field.Name]; {
		case done.read[f] && (isNumberOrText(f.Type()) || Is(f.Type(), "time.Time")):
			wanted = append(wanted, i)
		case done.read[f] && field.Optional && m.isDelegate(f, done.target):
			// The call has nothing to do without it, so nil is the special case.
			fields[i].Type, fields[i].Optional = union(field.Type, nullType), false
		case done.read[f], f.Embedded():
			fields[i].Type = m.fitted(field.Type, done, depth+1)
		case done.written[f] && isNumberOrText(f.Type()):
			// A value that is only overwritten says nothing.
			fields[i].Optional = true
		case (t.Kind == plan.Record && !done.dispatches || done.isRoute) && f.Pkg() == m.own() && !done.named[f] && !load.IsPlain(f.Type()):
			// It is other code that would fault on nil here.
			fields[i].Optional = true
		}
	}
	if len(wanted) <= mostWanted {
		for _, i := range wanted {
			fields[i].Optional = false
		}
	}
	return fields
}

// isDelegate reports whether all that a target does is to hand its work to an interface or a function in a field, if there is one.
func (m *Model) isDelegate(f *types.Var, target *plan.Target) bool {
	decl := m.facts.bodies[m.Functions[target]]
	if decl == nil || len(decl.Body.List) == 0 || len(decl.Body.List) > 2 || IsError(f.Type()) || !types.IsInterface(f.Type()) && !load.IsFunction(f.Type()) {
		return false
	}
	guard, isGuarded := decl.Body.List[0].(*ast.IfStmt)
	if !isGuarded {
		return false
	}
	check, isCheck := guard.Cond.(*ast.BinaryExpr)
	return isCheck && m.facts.field(check.X) == f && m.facts.pkg.Info.Types[check.Y].IsNil()
}
