package model

import (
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

// fillWhatIsRead has the structs that a target gets hold the numbers and strings that it reads,
// in place of those that happen to be declared first.
func (m *Model) fillWhatIsRead() {
	for _, target := range m.Targets {
		if target.Skip != "" {
			continue
		}
		c, done := target.Callable, m.facts.touchedBy(m.Functions[target])
		c.Receiver = m.fitted(c.Receiver, done, 0)
		for i, param := range c.Params {
			c.Params[i].Type = m.fitted(param.Type, done, 0)
		}
	}
}

// fitted returns a type as some code needs it. That is the type itself if nothing in it changes.
func (m *Model) fitted(t *plan.Type, done *touched, depth int) *plan.Type {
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
	case plan.Record:
		own.Fields = m.fittedFields(t, done, depth)
	}
	if own.Elem == t.Elem && slices.Equal(own.Options, t.Options) && slices.Equal(own.Fields, t.Fields) {
		return t
	}
	m.copies = append(m.copies, &own)
	return &own
}

func (m *Model) fittedFields(t *plan.Type, done *touched, depth int) []plan.Param {
	if m.named[t.Name] == nil {
		return t.Fields
	}
	u, isStruct := load.Deref(m.named[t.Name]).Underlying().(*types.Struct)
	if !isStruct {
		return t.Fields
	}
	fields, byName := slices.Clone(t.Fields), map[string]*types.Var{}
	var wanted []int
	for f := range u.Fields() {
		byName[f.Name()] = f.Origin()
	}
	for i, field := range fields {
		switch f := byName[field.Name]; {
		case done.read[f] && isNumberOrText(f.Type()):
			wanted = append(wanted, i)
		case done.read[f], f.Embedded():
			fields[i].Type = m.fitted(field.Type, done, depth+1)
		case done.written[f] && isNumberOrText(f.Type()):
			// A value that is only overwritten says nothing.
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
