package types

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/plan"
	"assay/internal/engine/python/adapters"
	"assay/internal/engine/tested"
)

// reader is the tested.Language of Python. It follows text as far as that can be read without running it.
type reader struct {
	*tested.Script[*syntax.Node]
	m        *Module
	bindings map[string]Binding
	// takesGlobals lets any of the module's variables stand as a constant, as they may in what a user types.
	takesGlobals bool
	// resolved counts the expressions that have been looked at.
	resolved int
}

// mostResolved bounds a reader's work. A name may stand for an expression that
// holds that name, as after `x = [x, x]`, and following it would never end.
const mostResolved = 20_000

func (m *Module) newReader(bindings map[string]Binding) *reader {
	r := &reader{m: m, bindings: bindings}
	r.Script = tested.NewScript(r, m.Unit.Callables)
	return r
}

// resolve looks through parentheses, awaiting, and names for other expressions.
func (r *reader) resolve(n *syntax.Node) *syntax.Node {
	r.resolved++
	if r.resolved > mostResolved {
		return nil
	}
	for range 16 {
		switch {
		case n.Is("parenthesized_expression", "await") && len(n.Parts()) == 1:
			n = n.Parts()[0]
		case n.Is("identifier") && r.Names[n.Text()] != nil:
			n = r.Names[n.Text()]
		case n.Is("call") && n.Field("function").Text() == "asyncio.run" && len(n.Field("arguments").Parts()) == 1:
			n = n.Field("arguments").Parts()[0]
		default:
			return n
		}
	}
	return nil
}

// name returns the worker's name for a dotted expression, or "".
func (r *reader) name(n *syntax.Node) string {
	parts := strings.Split(n.Text(), ".")
	if _, isVar := r.Results[parts[0]]; isVar || slices.ContainsFunc(parts, func(part string) bool { return !IsIdentifier(part) }) {
		return ""
	}
	full, split := n.Text(), len(parts[0])
	if r.bindings[parts[0]] == namesake {
		return ""
	}
	if b, ok := r.bindings[parts[0]]; ok {
		full, split = b.Path()+n.Text()[len(parts[0]):], len(b.Module)
	} else if parts[0] == LastPart(r.m.Name) && len(parts) > 1 && !slices.Contains(r.m.Facts.Globals, parts[0]) {
		return strings.Join(parts[1:], ".")
	} else if len(parts) == 1 || slices.Contains(r.m.Facts.Globals, parts[0]) {
		return full
	}
	// The unit's names may come from the module itself, or from a package above it.
	for home := r.m.Name; home != ""; home = strings.TrimSuffix(strings.TrimSuffix(home, LastPart(home)), ".") {
		rest, ok := strings.CutPrefix(full, home+".")
		if root, _, _ := strings.Cut(rest, "."); ok && (home == r.m.Name || r.m.Facts.Homes[root] != "") {
			return rest
		}
	}
	if split >= len(full) {
		return ""
	}
	return full[:split] + ":" + full[split+1:]
}

func (r *reader) value(n *syntax.Node) (plan.Value, bool) {
	if n = r.resolve(n); n == nil {
		return plan.Value{}, false
	}
	switch n.Type {
	case "none":
		return plan.Value{Kind: plan.Null}, true
	case "true", "false":
		return plan.Boolean(n.Type == "true"), true
	case "binary_operator":
		if n.Field("operator").Text() == "|" {
			return r.flags(n)
		}
		return r.number(n)
	case "integer", "float", "unary_operator":
		return r.number(n)
	case "string":
		return Unquote(n.Text())
	case "concatenated_string":
		v, ok := r.values(plan.String, n.Parts())
		for _, piece := range v.Items {
			v.Kind, v.Text = piece.Kind, v.Text+piece.Text
		}
		v.Items = nil
		return v, ok
	case "list", "tuple", "set":
		return r.values(plan.Kind(n.Type), n.Parts())
	case "dictionary":
		var parts []*syntax.Node
		for _, pair := range n.Parts() {
			parts = append(parts, pair.Field("key"), pair.Field("value"))
		}
		return r.values(plan.Map, parts)
	case "identifier", "attribute":
		return r.named(n)
	case "call":
		return r.made(n)
	}
	return plan.Value{}, false
}

func (r *reader) values(kind plan.Kind, nodes []*syntax.Node) (plan.Value, bool) {
	v := plan.Value{Kind: kind}
	for _, n := range nodes {
		item, ok := r.value(n)
		if !ok {
			return v, false
		}
		v.Items = append(v.Items, item)
	}
	return v, true
}

// flags reads members that are joined by bars.
func (r *reader) flags(n *syntax.Node) (plan.Value, bool) {
	sides, ok := r.values(plan.List, []*syntax.Node{n.Field("left"), n.Field("right")})
	joined := plan.Value{Kind: plan.Make, Name: FlagsID}
	for _, side := range sides.Items {
		switch {
		case side.Kind == plan.Ref:
			joined.Items = append(joined.Items, side)
		case side.Name == FlagsID:
			joined.Items = append(joined.Items, side.Items...)
		default:
			ok = false
		}
	}
	return joined, ok
}

// number reads a literal, its negation, or a power or product of integers.
func (r *reader) number(n *syntax.Node) (plan.Value, bool) {
	text := strings.ReplaceAll(n.Text(), "_", "")
	if whole, ok := new(big.Int).SetString(text, 0); ok {
		return plan.Value{Kind: plan.Int, Text: whole.String()}, true
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return plan.Number(f), true
	}
	if v, ok := r.value(n.Field("argument")); ok && v.Kind == plan.Float && text[0] == '-' {
		f, _ := v.Numeric()
		return plan.Number(-f), true
	}
	sides, ok := r.values(plan.List, []*syntax.Node{n.Field("left"), n.Field("right")})
	if !ok || sides.Items[0].Kind != plan.Int || sides.Items[1].Kind != plan.Int {
		return plan.Value{}, false
	}
	a, _ := new(big.Int).SetString(sides.Items[0].Text, 10)
	b, _ := new(big.Int).SetString(sides.Items[1].Text, 10)
	switch operator := n.Field("operator").Text(); {
	case operator == "*":
		return plan.Value{Kind: plan.Int, Text: a.Mul(a, b).String()}, true
	case operator == "**" && b.Sign() >= 0 && b.BitLen() < 10 && a.BitLen() < 64:
		return plan.Value{Kind: plan.Int, Text: a.Exp(a, b, nil).String()}, true
	}
	return plan.Value{}, false
}

func (r *reader) named(n *syntax.Node) (plan.Value, bool) {
	if step, ok := r.Results[n.Text()]; ok {
		return plan.ResultOf(step), true
	}
	switch name := r.name(n); {
	case name == "math:nan":
		return plan.Value{Kind: plan.Float, Text: "NaN"}, true
	case name == "math:inf":
		return plan.Value{Kind: plan.Float, Text: "Infinity"}, true
	case r.fixture(name, false) != nil:
		return plan.Value{Kind: plan.Make, Name: FixtureID + name}, true
	case r.takesGlobals && slices.Contains(r.m.Facts.Globals, strings.Split(name, ".")[0]):
		return plan.Value{Kind: plan.Ref, Name: name}, true
	default:
		return plan.Value{Kind: plan.Ref, Name: name}, IsConstant(name) || slices.Contains(r.m.Facts.Sentinels, name)
	}
}

// fixture returns the fixture of a name, if it is a factory or is none as asked.
func (r *reader) fixture(name string, isFactory bool) *plan.Callable {
	c := r.m.Unit.Callables[FixtureID+name]
	if c == nil || SpellingOf(c).Factory != isFactory {
		return nil
	}
	return c
}

// function returns what a call by this name calls, or nil.
func (r *reader) function(name string) *plan.Callable {
	return cmp.Or(r.m.Unit.Callables[name], r.fixture(name, true))
}

// made reads a call that builds a value.
func (r *reader) made(n *syntax.Node) (plan.Value, bool) {
	name, args := r.name(n.Field("function")), n.Field("arguments").Parts()
	if maker := r.function(name); maker != nil && maker.Receiver == nil {
		items, ok := r.arguments(maker, args)
		if maker.Form != plan.Constructor || maker.Result.Kind != plan.Record {
			return plan.Value{Kind: plan.Make, Name: maker.ID, Items: items}, ok
		}
		record := plan.Value{Kind: plan.Record, Name: name}
		for i, item := range items {
			record.Fields = append(record.Fields, plan.Field{Name: maker.Params[i].Name, Value: item})
		}
		return record, ok
	}
	approx := adapters.Framework.Module + ":" + adapters.Framework.Approx
	if name == "set" && len(args) == 0 {
		return plan.Value{Kind: plan.Set}, true
	}
	if name == approx && len(args) > 1 {
		// The rest are tolerances.
		args = args[:1]
	}
	if len(args) != 1 {
		return plan.Value{}, false
	}
	inner, ok := r.value(args[0])
	switch name {
	case approx, "frozenset", "bytearray", "iter", "collections:deque", "collections:OrderedDict":
		return inner, ok
	case "float":
		f, err := strconv.ParseFloat(inner.Text, 64)
		return plan.Number(f), ok && err == nil
	}
	// A class of flags with none of them set.
	isEmpty := ok && inner.Kind == plan.Int && inner.Text == "0" && slices.Contains(r.m.Facts.Flags, name)
	return plan.Value{Kind: plan.Make, Name: name, Items: []plan.Value{inner}}, isEmpty
}

// given reads a call's arguments. Those passed by position have no name.
func (r *reader) given(nodes []*syntax.Node) ([]plan.Field, bool) {
	var fields []plan.Field
	for _, n := range nodes {
		inner, name := n, ""
		if n.Is("keyword_argument") {
			inner, name = n.Field("value"), n.Field("name").Text()
		} else if n.Is("dictionary_splat") {
			inner = n.Parts()[0]
		}
		v, ok := r.value(inner)
		if !ok || n.Is("dictionary_splat") && v.Kind != plan.Map {
			return nil, false
		}
		if !n.Is("dictionary_splat") {
			fields = append(fields, plan.Field{Name: name, Value: v})
			continue
		}
		for pair := range slices.Chunk(v.Items, 2) {
			fields = append(fields, plan.Field{Name: pair[0].Text, Value: pair[1]})
		}
	}
	return fields, true
}

// arguments gives each parameter its value from a call's arguments.
func (r *reader) arguments(c *plan.Callable, nodes []*syntax.Node) ([]plan.Value, bool) {
	args := make([]plan.Value, len(c.Params))
	for i, param := range c.Params {
		if args[i].Kind = plan.Omit; param.Variadic {
			args[i].Kind = param.Type.Kind
		}
	}
	given, ok := r.given(nodes)
	if !ok {
		return nil, false
	}
	next := 0
	for _, f := range given {
		at, keyword, v := next, f.Name, f.Value
		if keyword != "" {
			at = slices.IndexFunc(c.Params, func(p plan.Param) bool {
				return p.Name == keyword && !p.Variadic || p.Variadic && p.Type.Kind != plan.List
			})
		}
		if at < 0 || at >= len(args) {
			return nil, false
		}
		switch arg := &args[at]; {
		case !c.Params[at].Variadic:
			*arg, next = v, at+1
		case arg.Kind == plan.List:
			arg.Items = append(arg.Items, v)
		case arg.Kind == plan.Map:
			arg.Items = append(arg.Items, plan.Str(keyword), v)
		default:
			arg.Fields = append(arg.Fields, plan.Field{Name: keyword, Value: v})
		}
	}
	for i, param := range c.Params {
		if args[i].Kind == plan.Omit && !param.Optional {
			return nil, false
		}
	}
	return args, true
}
