package model

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"time"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

var (
	stringType = types.Typ[types.String]
	intType    = types.Typ[types.Int]
	errorType  = types.Universe.Lookup("error").Type()
	byteSlice  = types.NewSlice(types.Universe.Lookup("byte").Type())
)

// foreignDepth bounds how far the types of other packages are followed.
const foreignDepth = 4

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Identical(t, errorType) }

// Is reports whether t is the named type with the given import path and name, as "time.Time".
func Is(t types.Type, qualified string) bool { return qualifiedName(t) == qualified }

func qualifiedName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func union(options ...*plan.Type) *plan.Type {
	var flat []*plan.Type
	for _, t := range options {
		switch {
		case t == nil:
		case t.Kind == plan.Union:
			flat = append(flat, t.Options...)
		default:
			flat = append(flat, t)
		}
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	}
	return &plan.Type{Kind: plan.Union, Options: flat}
}

var nullType = &plan.Type{Kind: plan.Null}

// input returns the values that can be given for a type, or nil if there are none.
func (m *Model) input(t types.Type, mayBeNil bool) *plan.Type {
	described := m.describe(t)
	if !m.buildable(described) {
		described = nil
	}
	options := []*plan.Type{described}
	// The literal comes first, as only its parts can be steered. A helper's call reads shorter, and so wins where it will do.
	if described != nil && described.Kind == plan.Record {
		options = []*plan.Type{m.defaults(t), described, m.madeByHelpers(t)}
	}
	options = append(m.outlets(t), options...)
	if !IsError(t) {
		options = append(options, m.sentinelsOf(t)...)
	}
	if mayBeNil && canBeNil(t) {
		options = append(options, nullType)
	}
	if !slices.ContainsFunc(options, func(option *plan.Type) bool { return option != nil && option != described }) {
		return described
	}
	return union(options...)
}

func canBeNil(t types.Type) bool { return types.AssignableTo(types.Typ[types.UntypedNil], t) }

func (m *Model) buildable(t *plan.Type) bool {
	return t != nil && (t.Kind != plan.Instance || len(t.Makers) > 0 || m.building[t])
}

// describe returns the model of a type, or nil if it has none.
func (m *Model) describe(t types.Type) *plan.Type {
	t = types.Unalias(t)
	if !m.Spellable(t) {
		return nil
	}
	name := m.Name(t)
	if described, known := m.described[name]; known {
		return described
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != m.own() {
		if m.depth >= foreignDepth {
			return nil
		}
		m.depth++
		defer func() { m.depth-- }()
	}
	// A type that leads back to itself finds this entry, which is filled in below.
	described := &plan.Type{Name: name}
	m.described[name] = described
	final := m.library(t, described)
	if final == nil {
		final = m.shape(t, described)
	}
	if final == nil {
		described.Kind = plan.Null
	} else if final != described && !slices.Contains(final.Options, described) {
		*described = plan.Type{Kind: plan.Union, Options: []*plan.Type{final}}
	}
	m.described[name] = final
	return final
}

func (m *Model) shape(t types.Type, into *plan.Type) *plan.Type {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return m.enumeration(t, m.withMethods(t, basic(u, into)))
	case *types.Slice:
		if types.Identical(u, byteSlice) {
			into.Kind = plan.Bytes
			return m.withMethods(t, into)
		}
		return m.withMethods(t, m.collection(plan.List, u.Elem(), into))
	case *types.Array:
		into.Range = &plan.Range{Min: float64(u.Len()), Max: float64(u.Len())}
		return m.withMethods(t, m.collection(plan.List, u.Elem(), into))
	case *types.Map:
		if into.Key = m.describe(u.Key()); into.Key == nil || load.IsPointer(u.Key()) {
			return nil
		}
		return m.withMethods(t, m.collection(plan.Map, u.Elem(), into))
	case *types.Pointer:
		return m.pointer(u, into)
	case *types.Struct:
		return m.structure(t, u, into)
	case *types.Interface:
		return m.implementations(t, u, into)
	case *types.Signature:
		return m.function(t, u, into)
	case *types.Chan:
		return m.channel(t, u, into)
	}
	return nil
}

var sizes = types.SizesFor("gc", "amd64")

func basic(t *types.Basic, into *plan.Type) *plan.Type {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		into.Kind = plan.Bool
	case info&types.IsString != 0:
		into.Kind = plan.String
	case info&types.IsInteger != 0:
		span := math.Pow(2, float64(8*sizes.Sizeof(t)))
		into.Kind, into.Range = plan.Int, &plan.Range{Min: -span / 2, Max: span/2 - 1}
		if info&types.IsUnsigned != 0 {
			into.Range = &plan.Range{Max: span - 1}
		}
		into.Char = t.Name() == "rune" || t.Name() == "byte"
	default:
		into.Kind = plan.Float
	}
	return into
}

func (m *Model) collection(kind plan.Kind, elem types.Type, into *plan.Type) *plan.Type {
	into.Kind = kind
	if into.Elem = m.input(elem, m.facts.takesNilItems(elem)); into.Elem == nil {
		return nil
	}
	return into
}

// pointer describes *T as T, under its own name. An instance stands for both.
func (m *Model) pointer(t *types.Pointer, into *plan.Type) *plan.Type {
	elem := m.describe(t.Elem())
	if elem == nil || load.IsPointer(t.Elem()) || types.IsInterface(t.Elem()) {
		return nil
	}
	if elem.Kind == plan.Instance {
		return elem
	}
	name := into.Name
	into.Kind = elem.Kind
	// T may be unfinished, as when this pointer is one of its fields.
	m.later = append(m.later, func() {
		*into = *elem
		into.Name = name
	})
	return into
}

// Constants returns the constants of a named type that a test can name.
func (m *Model) Constants(t types.Type) []*types.Const {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || Is(t, "time.Duration") {
		return nil
	}
	var found []*types.Const
	for _, c := range load.Only[*types.Const](declared(named.Obj().Pkg())) {
		if types.Identical(c.Type(), t) && m.Visible(c) {
			found = append(found, c)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(c *types.Const) bool {
		return m.Program.IsDeprecated(c) && slices.ContainsFunc(found, func(other *types.Const) bool {
			return constant.Compare(c.Val(), token.EQL, other.Val()) && !m.Program.IsDeprecated(other)
		})
	})
}

// enumeration puts a type's constants, and unions of its flags, before its other values.
func (m *Model) enumeration(t types.Type, open *plan.Type) *plan.Type {
	var options []*plan.Type
	var values []constant.Value
	for _, c := range m.Constants(t) {
		values = append(values, c.Val())
	}
	for _, value := range append(values, m.flagUnions(t)...) {
		v, ok := ConstantValue(value)
		v.Name = open.Name
		if ok && len(options) < 40 && !slices.ContainsFunc(options, func(o *plan.Type) bool { return o.Value.Text == v.Text }) {
			options = append(options, &plan.Type{Kind: plan.Literal, Name: open.Name, Value: &v, Samples: []plan.Value{v}})
		}
	}
	m.closeEnumeration(t, open)
	return union(append(options, open)...)
}

// ConstantValue converts a constant.
func ConstantValue(c constant.Value) (plan.Value, bool) {
	switch c.Kind() {
	case constant.Bool:
		return plan.Boolean(constant.BoolVal(c)), true
	case constant.String:
		return Text(constant.StringVal(c)), true
	case constant.Int:
		return plan.Value{Kind: plan.Int, Text: c.ExactString()}, true
	case constant.Float:
		f, _ := constant.Float64Val(c)
		return plan.Number(f), true
	}
	return plan.Value{}, false
}

func durations() []plan.Value {
	var samples []plan.Value
	for _, d := range []time.Duration{time.Second, time.Minute, time.Hour, 90 * time.Second, 10 * time.Millisecond, 48 * time.Hour, 0, -time.Second} {
		samples = append(samples, plan.Integer(int64(d)))
	}
	return samples
}

// channel offers a closed channel of values, or an empty one to send on.
func (m *Model) channel(t types.Type, u *types.Chan, into *plan.Type) *plan.Type {
	into.Kind = plan.Instance
	elem := code.Type(u.Elem())
	if list := m.variadic(types.NewSlice(u.Elem())); u.Dir() == types.RecvOnly && list != nil && m.Program.Allows("go1.18") {
		c := m.recipe(into, t, "closedChan", code.Cat(code.Template("#(closedChan)["), elem, "]($*)"), part{"items", types.NewSlice(u.Elem()), list})
		c.Params[0].Variadic = true
		return into
	}
	m.recipe(into, t, "make", code.Cat("make(chan ", elem, ", 16)"))
	return into
}

// variadic returns the model of a parameter that is spread.
func (m *Model) variadic(t types.Type) *plan.Type {
	elem := t.Underlying().(*types.Slice).Elem()
	return m.collection(plan.List, elem, &plan.Type{Name: "..." + m.Name(elem)})
}

// AnyTypes returns what to try for an empty interface.
func (m *Model) AnyTypes() []*plan.Type {
	return append(slices.Clone(m.anyTypes), nullType)
}

// describeAny describes the basic types, and those that the code asserts an empty interface to be.
func (m *Model) describeAny() {
	list := []types.Type{stringType, intType, types.Typ[types.Float64], types.Typ[types.Bool], types.NewSlice(m.Any()), types.NewMap(stringType, m.Any())}
	for _, t := range append(list, m.facts.assertedTypes()...) {
		described := m.describe(t)
		if m.buildable(described) && !types.IsInterface(load.Deref(t)) && !slices.Contains(m.anyTypes, described) {
			m.anyTypes = append(m.anyTypes, described)
		}
	}
}
