package entry

import (
	"cmp"
	"go/constant"
	"go/types"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

var exampleTime = time.Date(2024, time.March, 15, 10, 30, 0, 0, time.UTC)

// deepestDocument ends a type that leads back to itself.
const deepestDocument = 3

// formed returns the type of the texts that have the form of an example.
func formed(example string) *plan.Type {
	return &plan.Type{Kind: plan.String, Samples: []plan.Value{plan.Str(example)}, Formal: true}
}

// documentType describes the data that is decoded into a Go type, whose fields a tag names. It returns nil if there is none.
func documentType(t types.Type, tag string, depth int) *plan.Type {
	if t == nil || depth > deepestDocument {
		return nil
	}
	t = load.Deref(t)
	if is(t, "time", "Time") {
		return formed(exampleTime.Format(time.RFC3339))
	}
	if object, ok := named(t); ok && object.Name() == "UUID" {
		return formed("123e4567-e89b-42d3-a456-426614174000")
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return Scalar(t)
	case *types.Slice:
		if elem := documentType(u.Elem(), tag, depth+1); elem != nil && !types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return &plan.Type{Kind: plan.List, Elem: elem}
		}
	case *types.Map:
		if elem := documentType(u.Elem(), tag, depth+1); elem != nil {
			return &plan.Type{Kind: plan.Map, Elem: elem}
		}
	case *types.Struct:
		return &plan.Type{Kind: plan.Record, Fields: documentFields(u, tag, depth)}
	}
	return nil
}

// Scalar describes a bool, a number or a string as plain data, with the constants of its type for samples.
func Scalar(t types.Type) *plan.Type {
	described := &plan.Type{Kind: plan.Float}
	switch basic, _ := t.Underlying().(*types.Basic); {
	case basic.Info()&types.IsBoolean != 0:
		described.Kind = plan.Bool
	case basic.Info()&types.IsString != 0:
		described.Kind = plan.String
	case basic.Info()&types.IsInteger != 0:
		described.Kind = plan.Int
	}
	if object, ok := named(t); ok && described.Kind == plan.String {
		scope := object.Pkg().Scope()
		for _, name := range scope.Names() {
			if c, isConstant := scope.Lookup(name).(*types.Const); isConstant && types.Identical(c.Type(), t) {
				described.Samples, described.Closed = append(described.Samples, plan.Str(constant.StringVal(c.Val()))), true
			}
		}
	}
	return described
}

func documentFields(u *types.Struct, tag string, depth int) (fields []plan.Param) {
	for i, f := range slices.Collect(u.Fields()) {
		tags := reflect.StructTag(u.Tag(i))
		key, _, _ := strings.Cut(tags.Get(tag), ",")
		t := documentType(f.Type(), tag, depth+1)
		switch {
		case t == nil || key == "-":
		case f.Embedded() && key == "":
			fields = append(fields, t.Fields...)
		case f.Exported() && (key != "" || tag == "json"):
			field := plan.Param{Name: cmp.Or(key, f.Name()), Type: t, Optional: true}
			applyRules(&field, tags.Get("binding")+","+tags.Get("validate"))
			fields = append(fields, field)
		}
	}
	return fields
}

// applyRules narrows a field by the rules in a validator's tag.
func applyRules(field *plan.Param, rules string) {
	t := field.Type
	for rule := range strings.SplitSeq(rules, ",") {
		name, argument, _ := strings.Cut(rule, "=")
		limit, err := strconv.ParseFloat(argument, 64)
		if err == nil && t.Range == nil && name != "oneof" {
			t.Range = &plan.Range{Min: math.Inf(-1), Max: math.Inf(1)}
			if t.Kind == plan.String || t.Kind == plan.List {
				t.Range.Min = 0
			}
		}
		switch {
		case name == "dive":
			return
		case name == "required":
			field.Optional = false
		case name == "oneof" && t.Kind == plan.String:
			t.Samples, t.Closed = nil, true
			for word := range strings.FieldsSeq(argument) {
				t.Samples = append(t.Samples, plan.Str(word))
			}
		case err != nil:
		case name == "min", name == "gte":
			t.Range.Min = limit
		case name == "gt":
			t.Range.Min = limit + 1
		case name == "max", name == "lte":
			t.Range.Max = limit
		}
	}
}
