package inputs

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/plan"
)

const (
	fnvOffset uint64 = 14695981039346656037
	fnvPrime  uint64 = 1099511628211
)

// Key identifies a plan by its content.
func Key(p plan.Plan) uint64 {
	h := hashText(fnvOffset, strconv.Itoa(p.Focus))
	h = hashValue(h, plan.Value{Fields: p.Mocks})
	for _, step := range p.Steps {
		h = hashValue(h, plan.Value{Text: step.Call, Items: step.Args})
		for _, arg := range step.Args {
			// A parameter of any type tells a Level(0) from an int(0).
			if arg.Kind == plan.Int || arg.Kind == plan.String {
				h = hashText(h, arg.Name)
			}
		}
		if step.Receiver != nil {
			h = hashValue(h, *step.Receiver)
		}
		if step.Times > 0 {
			h = hashText(h, strconv.Itoa(step.Times))
		}
	}
	return h
}

// SameStep reports whether two steps of one plan make the same call.
func SameStep(a, b plan.Step) bool {
	return Key(plan.Plan{Steps: []plan.Step{a}}) == Key(plan.Plan{Steps: []plan.Step{b}})
}

// ValueKey identifies a value by its content.
func ValueKey(v plan.Value) uint64 { return hashValue(fnvOffset, v) }

// Same reports whether two values have the same content.
func Same(a, b plan.Value) bool {
	return a.Kind == b.Kind && a.Text == b.Text && ValueKey(a) == ValueKey(b)
}

// sameNumber reports whether two values are equal numbers, of whatever kinds.
func sameNumber(a, b plan.Value) bool {
	x, xOK := a.Numeric()
	y, yOK := b.Numeric()
	return xOK && yOK && x == y
}

func hashValue(h uint64, v plan.Value) uint64 {
	h = hashText(hashText(h, string(v.Kind)), v.Text)
	if !isScalar(v) {
		// A scalar's name only repeats its slot's type.
		h = hashText(h, v.Name)
	}
	if v.Counts {
		h = hashText(h, "counts")
	}
	if v.Idle {
		// What a fake would have replied makes no other test.
		v.Items = nil
	}
	for _, item := range v.Items {
		h = hashValue(h, item)
	}
	for _, f := range v.Fields {
		h = hashValue(hashText(h, f.Name), f.Value)
	}
	return hashText(h, ")")
}

func hashText(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * fnvPrime
	}
	return (h ^ 0xff) * fnvPrime
}

func isScalar(v plan.Value) bool {
	switch v.Kind {
	case plan.Int, plan.Float, plan.String, plan.Bytes, plan.Bool, plan.Null, plan.Undefined:
		return true
	}
	return false
}

// The edges that a type suggests.
const (
	Empty    = "empty"
	Zero     = "zero"
	Negative = "negative"
	Absent   = "absent"
	Missing  = "missing" // a path with nothing there
)

// Hollow reports whether a value of plain data has none of its parts, unless its name says that it holds options.
func Hollow(name string, v plan.Value) bool {
	if v.Kind != plan.Make && v.Kind != plan.Record || v.Type == nil {
		return false
	}
	parts := v.Parts()
	if slices.ContainsFunc(parts, func(part plan.Value) bool { return part.Kind != plan.Omit }) {
		return false
	}
	if v.Kind == plan.Record {
		return len(parts) > 0 && !holdsOptions(name)
	}
	// Its type's best maker takes the parts that this one leaves out.
	takesMore := len(v.Type.Makers) > 0 && len(v.Type.Makers[0].Params) > 0
	return len(v.Type.Methods) == 0 && (len(parts) > 0 || takesMore)
}

// Blank reports whether a value holds nothing but what is empty, zero or false.
func Blank(v plan.Value) bool {
	return !v.Any(func(part plan.Value) bool {
		isZeroTime := part.Kind == plan.Time && strings.HasPrefix(part.Text, "0001-")
		isBlank := part.Text == "" || part.Kind == plan.Bool && part.Text == "false" || Edge(part) == Zero || isZeroTime
		return !isBlank || part.Kind == plan.Ref || part.Kind == plan.Opaque
	})
}

// AsResult returns an input as a result would show it, and whether it is plain enough for that.
func AsResult(v plan.Value) (plan.Value, bool) {
	isPlain := !v.Any(func(part plan.Value) bool {
		return !isScalar(part) && !slices.Contains([]plan.Kind{plan.List, plan.Map, plan.Record, plan.Omit}, part.Kind)
	})
	return v.Rewrite(func(part plan.Value) plan.Value {
		part.Fields = slices.DeleteFunc(slices.Clone(part.Fields), func(f plan.Field) bool { return f.Value.Kind == plan.Omit })
		return part
	}), isPlain && v.Kind != plan.Omit
}

func holdsOptions(name string) bool { return strings.Contains(strings.ToLower(name), "opt") }

// Edge names the edge of its type at which a value lies, or returns "".
func Edge(v plan.Value) string {
	switch v.Kind {
	case plan.Null, plan.Undefined:
		return Absent
	case plan.String, plan.Bytes, plan.List, plan.Set, plan.Map:
		if v.Text == "" && len(v.Items) == 0 {
			return Empty
		}
	case plan.Path:
		if len(v.Items) == 0 {
			return Missing
		}
		if content := v.Items[0]; content.Text == "" && len(content.Fields) == 0 {
			return Empty
		}
	case plan.Int, plan.Float:
		if n, _ := v.Numeric(); n == 0 {
			return Zero
		} else if n < 0 {
			return Negative
		}
	}
	return ""
}

// Alike reports whether a result holds just the values that an input does, however each was put together.
func Alike(input, result plan.Value) bool {
	leaves := func(root plan.Value) (texts []string) {
		root.Walk(func(v plan.Value) {
			if isScalar(v) && v.Text != "" || v.Kind == plan.Time {
				texts = append(texts, v.Text)
			}
		})
		return slices.Sorted(slices.Values(texts))
	}
	given := leaves(input)
	return len(given) > 0 && slices.Equal(given, leaves(result))
}

// IsReply reports whether a result is just what a plan's fake of some label returns, or with no label what any does.
func IsReply(p plan.Plan, label string, result plan.Value) bool {
	return p.Any(func(v plan.Value) bool {
		return v.Kind == plan.Func && (label == "" || v.Text == label) && len(v.Items) > 0 && Alike(v.Items[0], result)
	})
}
