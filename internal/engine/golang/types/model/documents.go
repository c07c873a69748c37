package model

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// document is JSON that the package decodes, with a verb for each scalar in it.
// The search can steer those one by one, as it could not inside a string.
type document struct {
	format string
	leaves []*types.Var
	// from is the type whose body it comes in, as "net/http.Request", if that shows.
	from string
}

// mostLeaves keeps a document to a line. mostDocuments has room for the replies to each method of an API's client.
const mostLeaves, mostDocuments = 6, 40

// documentFor returns what a call decodes: one of package json, or one of the
// package's own that fills in a pointer.
func documentFor(pkg *load.Package, call *ast.CallExpr) (document, bool) {
	var d document
	callee := pkg.Callee(call.Fun)
	if callee == nil || len(call.Args) == 0 {
		return d, false
	}
	target, params := pkg.Info.TypeOf(call.Args[len(call.Args)-1]), typesOf(callee.Signature().Params())
	isOwn := callee.Pkg() == pkg.Types && len(params) > 0 && types.Identical(params[len(params)-1].Underlying(), types.NewInterfaceType(nil, nil))
	if target == nil || !load.IsPointer(target) || !isDecoder(callee) && !isOwn {
		return d, false
	}
	for n := range ast.Preorder(call) {
		if e, ok := n.(*ast.Ident); ok && pkg.Info.TypeOf(e) != nil {
			if from := qualifiedName(load.Deref(pkg.Info.TypeOf(e))); from == "net/http.Request" || from == "net/http.Response" {
				d.from = from
			}
		}
	}
	d.format = d.write(target, "value", 0)
	// Of a helper that decodes into anything, only the callers know the form.
	return d, !types.IsInterface(load.Deref(target))
}

func (d *document) write(t types.Type, name string, depth int) string {
	t = load.Deref(t)
	if Is(t, "time.Time") {
		return `"2024-03-15T10:30:00Z"`
	}
	if depth > 3 || len(d.leaves) == mostLeaves || types.Identical(t, byteSlice) {
		return "null"
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		d.leaves = append(d.leaves, types.NewParam(0, nil, name, u))
		if u.Info()&types.IsString != 0 {
			return "%q"
		}
		return "%v"
	case *types.Slice:
		return "[" + d.write(u.Elem(), name, depth+1) + "]"
	case *types.Map:
		return `{"key":` + d.write(u.Elem(), name, depth+1) + "}"
	case *types.Struct:
		var members []string
		for i, f := range slices.Collect(u.Fields()) {
			key, _, _ := strings.Cut(reflect.StructTag(u.Tag(i)).Get("json"), ",")
			if key = cmp.Or(key, f.Name()); f.Exported() && plainKey.MatchString(key) && len(d.leaves) < mostLeaves {
				members = append(members, strconv.Quote(key)+":"+d.write(f.Type(), suite.Lower(f.Name()), depth+1))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	return `"abc"`
}

func (d document) sample() string {
	var args []any
	for _, leaf := range d.leaves {
		args = append(args, cmp.Or(map[string]any{"string": "abc", "bool": true}[leaf.Type().String()], 3))
	}
	return fmt.Sprintf(d.format, args...)
}

// Fold returns the string that a document's maker gives for literal arguments.
func (c *Call) Fold(args []plan.Value) (string, bool) {
	var operands []any
	for _, arg := range args {
		switch arg.Kind {
		case plan.String, plan.Bool, plan.Int:
			operands = append(operands, arg.Text)
		case plan.Float:
			f, _ := arg.Numeric()
			operands = append(operands, f)
		default:
			return "", false
		}
	}
	return fmt.Sprintf(c.format, operands...), c.format != ""
}

// content offers the documents that may come from a type's body, and then any text.
func (m *Model) content(name, from string) part {
	var options []*plan.Type
	offered := map[string]bool{}
	for i, d := range m.facts.hints.documents {
		if d.from != "" && d.from != from || offered[d.format] || len(options) == mostDocuments {
			continue
		}
		offered[d.format] = true
		options = append(options, m.shared(fmt.Sprint("JSON ", i), func(into *plan.Type) {
			var parts []part
			for _, leaf := range d.leaves {
				parts = append(parts, part{leaf.Name(), leaf.Type(), m.describe(leaf.Type())})
			}
			m.formatted(into, d.format, parts)
		}))
	}
	other := m.text(name)
	if len(options) > 0 {
		other = m.text(name, "{}", "not json")
	}
	return part{name, stringType, union(append(options, other.described)...)}
}

// formatted adds a maker of text that has a verb for each of some parts.
func (m *Model) formatted(into *plan.Type, format string, parts []part) {
	CallOf(m.recipe(into, stringType, "Sprintf", code.Cat(code.Qualify("fmt", "Sprintf(`"), format, "`, $*)"), parts...)).format = format
}

// decodes reports whether a function, or one that it leads to, decodes a document.
func (m *Model) decodes(function *types.Func) bool {
	reached := m.facts.reachedFrom([]*types.Func{function.Origin()})
	return slices.ContainsFunc(slices.Collect(maps.Keys(reached)), isDecoder)
}

func isDecoder(function *types.Func) bool {
	name := load.Qualified(function)
	return name == "encoding/json.Unmarshal" || name == "encoding/json.Decoder.Decode"
}
