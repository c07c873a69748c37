package catalog

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
)

// FlagSeparator joins the names of flags in the name of a Ref that combines them.
const FlagSeparator = " | "

// IsConstant reports whether an input may name a constant, or a combination of flags.
func (c *Catalog) IsConstant(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, FlagSeparator), func(part string) bool { return c.Refs[part].Value == nil })
}

// IsEnumMember reports whether a type is one named constant.
func IsEnumMember(t *plan.Type) bool { return t.Kind == plan.Literal && t.Value.Kind == plan.Ref }

// Named returns a result with a Ref wherever its declared type has an enum's member for the value.
func (c *Catalog) Named(v plan.Value, declared *plan.Type) plan.Value {
	if declared == nil {
		return v
	}
	if name := c.nameOf(v, Alternatives(declared)); name != "" {
		return plan.Value{Kind: plan.Ref, Name: name}
	}
	shape := OptionFor(v, declared)
	if shape == nil || v.Kind == plan.Error {
		return v
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = c.Named(item, ItemType(shape, i))
	}
	for i, field := range v.Fields {
		v.Fields[i].Value = c.Named(field.Value, FieldType(shape, field.Name))
	}
	return v
}

func (c *Catalog) nameOf(v plan.Value, options []*plan.Type) string {
	if v.Kind != plan.Int && v.Kind != plan.Float && v.Kind != plan.String {
		return ""
	}
	var flags []string
	bits, _ := strconv.ParseInt(v.Text, 10, 64) // What is no integer has no flags.
	for _, option := range options {
		if !IsEnumMember(option) || c.Refs[option.Value.Name].Value == nil {
			continue
		}
		member := c.Refs[option.Value.Name].Value
		if member.Kind == v.Kind && member.Text == v.Text {
			return option.Value.Name
		}
		bit, _ := strconv.ParseInt(member.Text, 10, 64)
		if v.Kind == plan.Int && DetailOf(option).Flag && bits&bit != 0 {
			flags, bits = append(flags, option.Value.Name), bits&^bit
		}
	}
	if bits != 0 {
		return ""
	}
	return strings.Join(flags, FlagSeparator)
}

// OptionFor returns the member of a declared type that a result belongs to, or nil.
func OptionFor(v plan.Value, declared *plan.Type) *plan.Type {
	var best *plan.Type
	most := -1
	for _, option := range Alternatives(declared) {
		isObject := len(v.Fields) > 0 && (option.Kind == plan.Record || option.Kind == plan.Stub)
		isTuple := v.Kind == plan.List && option.Kind == plan.Tuple
		if option.Kind != v.Kind && !isTuple && !isObject {
			continue
		}
		known := 0
		for _, field := range v.Fields {
			if FieldType(option, field.Name) != nil {
				known++
			}
		}
		if known > most {
			best, most = option, known
		}
	}
	return best
}

// ItemType returns the type of the i-th of a value's Items. The type may be nil.
func ItemType(t *plan.Type, i int) *plan.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == plan.Tuple && i < len(t.Options):
		return t.Options[i]
	case t.Kind == plan.Map && i%2 == 0:
		return t.Key
	}
	return t.Elem
}

// FieldType returns the type of a field, or nil. The type may be nil.
func FieldType(t *plan.Type, name string) *plan.Type {
	if t == nil {
		return nil
	}
	if i := slices.IndexFunc(t.Fields, func(f plan.Param) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i].Type
	}
	return nil
}
