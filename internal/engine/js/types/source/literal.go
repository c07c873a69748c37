package source

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"assay/internal/code/syntax"
	"assay/internal/engine/plan"
)

// timeLayout is the form of Date.prototype.toISOString.
const timeLayout = "2006-01-02T15:04:05.000Z"

// Reader turns literals into values.
type Reader struct {
	// Other, if set, gives the value of a part that is no literal, such as a name.
	Other func(*syntax.Node) (plan.Value, bool)
}

// Literal returns the value of an expression that is made of literals alone.
func Literal(n *syntax.Node) (plan.Value, bool) { return Reader{}.Read(n) }

// Read returns the value of an expression.
func (r Reader) Read(n *syntax.Node) (plan.Value, bool) {
	if n = Bare(n); n == nil {
		return plan.Value{}, false
	}
	if v, ok := r.literal(n); ok || r.Other == nil {
		return v, ok
	}
	return r.Other(n)
}

// ReadAll returns the values of several expressions.
func (r Reader) ReadAll(nodes []*syntax.Node) ([]plan.Value, bool) {
	var values []plan.Value
	for _, n := range nodes {
		v, ok := r.Read(n)
		if !ok {
			return nil, false
		}
		values = append(values, v)
	}
	return values, true
}

func (r Reader) literal(n *syntax.Node) (plan.Value, bool) {
	switch n.Type {
	case "string", "template_string":
		text, ok := n.StringValue()
		return plan.Str(text), ok
	case "number":
		return numberValue(n.Text())
	case "true", "false":
		return plan.Boolean(n.Type == "true"), true
	case "null":
		return plan.Value{Kind: plan.Null}, true
	case "regex":
		return Regex(n.Field("pattern").Text(), n.Field("flags").Text()), true
	case "undefined", "identifier", "member_expression":
		v, ok := namedValues[n.Text()]
		return v, ok
	case "unary_expression":
		v, ok := r.Read(n.Field("argument"))
		if _, numeric := v.Numeric(); !ok || !numeric || n.Field("operator").Text() != "-" || v.Text[0] == '-' {
			return plan.Value{}, false
		}
		if v.Text = "-" + v.Text; v.Text == "-0" {
			v.Kind = plan.Float
		}
		return v, true
	case "binary_expression":
		return r.arithmetic(n)
	case "array":
		items, ok := r.ReadAll(n.Parts())
		return plan.Value{Kind: plan.List, Items: items}, ok
	case "object":
		return r.record(n)
	case "new_expression":
		return r.built(n.Field("constructor").Text(), n.Field("arguments").Parts())
	case "call_expression":
		if receiver, name, args := MethodCall(n); name == "repeat" && receiver.Is("string") && len(args) == 1 {
			count, err := strconv.ParseUint(args[0].Text(), 10, 16)
			return plan.Str(strings.Repeat(Key(receiver), int(count))), err == nil
		}
		return r.built(n.Field("function").Text(), n.Field("arguments").Parts())
	}
	return plan.Value{}, false
}

var namedValues = map[string]plan.Value{
	"undefined": {Kind: plan.Undefined},
	"NaN":       plan.Number(math.NaN()), "Number.NaN": plan.Number(math.NaN()),
	"Infinity": plan.Number(math.Inf(1)), "Number.POSITIVE_INFINITY": plan.Number(math.Inf(1)),
	"Number.NEGATIVE_INFINITY": plan.Number(math.Inf(-1)),
	"Number.MAX_SAFE_INTEGER":  plan.Integer(1<<53 - 1), "Number.MIN_SAFE_INTEGER": plan.Integer(1 - 1<<53),
}

// Regex returns a Regex value, with only the flags that the search knows.
func Regex(pattern, flags string) plan.Value {
	known := strings.Map(func(r rune) rune {
		if strings.ContainsRune("ims", r) {
			return r
		}
		return -1
	}, flags)
	return plan.Value{Kind: plan.Regex, Text: pattern, Name: known}
}

// Number returns a value as the worker would encode it: whole numbers are Ints.
func Number(f float64) plan.Value {
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 && (f != 0 || !math.Signbit(f)) {
		return plan.Integer(int64(f))
	}
	return plan.Number(f)
}

func numberValue(text string) (plan.Value, bool) {
	digits, isBig := strings.CutSuffix(strings.ReplaceAll(text, "_", ""), "n")
	if whole, ok := new(big.Int).SetString(digits, 0); ok {
		if isBig {
			return plan.Value{Kind: plan.Int, Text: whole.String(), Name: "bigint"}, true
		}
		f, _ := whole.Float64()
		return Number(f), true
	}
	f, err := strconv.ParseFloat(digits, 64)
	return Number(f), err == nil
}

func (r Reader) arithmetic(n *syntax.Node) (plan.Value, bool) {
	operator := n.Field("operator").Text()
	if !strings.Contains("+-/**", operator) {
		return plan.Value{}, false
	}
	operands, ok := r.ReadAll([]*syntax.Node{n.Field("left"), n.Field("right")})
	if !ok || operands[0].Name != "" {
		return plan.Value{}, false
	}
	if operator == "+" && operands[0].Kind == plan.String && operands[1].Kind == plan.String {
		return plan.Str(operands[0].Text + operands[1].Text), true
	}
	a, okA := operands[0].Numeric()
	b, okB := operands[1].Numeric()
	result := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b, "**": math.Pow(a, b)}[operator]
	return Number(result), okA && okB
}

func (r Reader) record(n *syntax.Node) (plan.Value, bool) {
	record := plan.Value{Kind: plan.Record}
	for _, member := range n.Parts() {
		name, held := ObjectMember(member)
		v, ok := r.Read(held)
		if !ok {
			return plan.Value{}, false
		}
		record.Fields = append(record.Fields, plan.Field{Name: name, Value: v})
	}
	return record, true
}

// built reads the calls that serve as literals, such as new Set([1]).
func (r Reader) built(callee string, arguments []*syntax.Node) (plan.Value, bool) {
	args, ok := r.ReadAll(arguments)
	if !ok || len(args) > 1 && callee != "Uint8Array.of" {
		return plan.Value{}, false
	}
	arg := plan.Value{Kind: plan.List}
	if len(args) > 0 {
		arg = args[0]
	}
	switch callee {
	case "Object.freeze":
		return arg, true
	case "Set":
		return plan.Value{Kind: plan.Set, Items: arg.Items}, arg.Kind == plan.List
	case "Map":
		m := plan.Value{Kind: plan.Map, Name: "Map"}
		for _, entry := range arg.Items {
			ok = ok && len(entry.Items) == 2
			m.Items = append(m.Items, entry.Items...)
		}
		return m, ok && arg.Kind == plan.List
	case "Date":
		at, err := time.Parse(time.RFC3339, arg.Text)
		return plan.Value{Kind: plan.Time, Text: at.UTC().Format(timeLayout)}, err == nil
	case "RegExp":
		return Regex(arg.Text, ""), arg.Kind == plan.String
	case "Uint8Array.of":
		return bytesValue("Uint8Array", plan.Value{Kind: plan.List, Items: args})
	case "Uint8Array", "Uint8Array.from", "Buffer.from":
		return bytesValue(strings.TrimSuffix(callee, ".from"), arg)
	case "Error", "TypeError", "RangeError", "SyntaxError":
		return plan.Value{Kind: plan.Error, Name: callee, Text: arg.Text}, arg.Kind == plan.String
	}
	return plan.Value{}, false
}

func bytesValue(class string, from plan.Value) (plan.Value, bool) {
	data := []byte(from.Text)
	for _, item := range from.Items {
		n, err := strconv.ParseUint(item.Text, 10, 8)
		if err != nil {
			return plan.Value{}, false
		}
		data = append(data, byte(n))
	}
	v := plan.Binary(data)
	v.Name = class
	return v, from.Kind == plan.List || from.Kind == plan.String && class == "Buffer"
}

// Quote returns a string literal, for code that only a worker reads.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return string(quoted)
}

// maxNames bounds the names that are followed for one value. Each constant may
// name the one before it many times, so their depth alone is no bound.
const maxNames = 1000

// Constants reads expressions in which top-level constants may be named.
func (p *Program) Constants(file *File) Reader { return p.constants(file, 0, new(int)) }

func (p *Program) constants(file *File, hops int, names *int) Reader {
	return Reader{Other: func(n *syntax.Node) (plan.Value, bool) {
		if !n.Is("identifier", "shorthand_property_identifier") || Binder(n, n.Text()) != nil {
			return plan.Value{}, false
		}
		if hops == 0 {
			*names = 0
		}
		*names++
		if hops > maxHops || *names > maxNames {
			return plan.Value{}, false
		}
		decl := p.Lookup(file, n.Text(), Values)
		return p.constants(decl.File, hops+1, names).Read(Held(decl.Node))
	}}
}
