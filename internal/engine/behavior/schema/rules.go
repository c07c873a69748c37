package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/behavior/sketch"
)

// Rule narrows or describes a parameter. Its value may be nil.
type Rule func(p *Param, value *sketch.Expr)

// The rules that libraries have under other names.
var (
	Describe Rule = func(p *Param, value *sketch.Expr) { p.About = value.String() }
	Optional Rule = func(p *Param, _ *sketch.Expr) { p.Optional = true }
	Required Rule = func(p *Param, _ *sketch.Expr) { p.Optional = false }
	AtLeast  Rule = func(p *Param, value *sketch.Expr) { p.Low = limit(value, false) }
	AtMost   Rule = func(p *Param, value *sketch.Expr) { p.High = limit(value, false) }
	Over     Rule = func(p *Param, value *sketch.Expr) { p.Low = limit(value, true) }
	Under    Rule = func(p *Param, value *sketch.Expr) { p.High = limit(value, true) }
)

func Default(p *Param, value *sketch.Expr) {
	p.Optional, p.Fallback = true, constant(value)
	if p.Fallback == "null" {
		p.Fallback = ""
	}
}

func Pattern(p *Param, value *sketch.Expr) {
	if value != nil {
		p.Pattern = cmp.Or(value.String(), value.Source)
	}
}

func limit(value *sketch.Expr, exclusive bool) *Bound {
	number, err := strconv.ParseFloat(constant(value), 64)
	if err != nil {
		return nil
	}
	return &Bound{number, exclusive}
}

// standardRules are the keywords of JSON Schema.
var standardRules = map[string]Rule{
	"description": Describe, "required": Required, "default": Default, "pattern": Pattern,
	"minimum": AtLeast, "minlength": AtLeast, "minitems": AtLeast, "exclusiveminimum": Over,
	"maximum": AtMost, "maxlength": AtMost, "maxitems": AtMost, "exclusivemaximum": Under,
	"format": func(p *Param, value *sketch.Expr) { p.Format = value.String() },
}

// Constrain applies the rule that has a name in JSON Schema or in a library, if one has.
func (r Reader) Constrain(p *Param, name string, value *sketch.Expr) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	rule := standardRules[name]
	for _, library := range r.Libraries {
		if rule == nil {
			rule = library.Rules[name]
		}
	}
	if rule != nil {
		rule(p, value)
	}
}

// keywords applies a call's keyword arguments as rules.
func (r Reader) keywords(p *Param, e *sketch.Expr) {
	if e.Is(sketch.Call) {
		for _, field := range e.Fields {
			r.Constrain(p, field.Key, field.Value.Resolve())
		}
	}
}

// constant spells a literal as JSON, and anything else as "".
func constant(e *sketch.Expr) string {
	switch e = e.Resolve(); {
	case e.Is(sketch.Text):
		return JSON(e.Text)
	case e.Is(sketch.Literal):
		return e.Text
	}
	return ""
}

// Constants returns the values of a list or an enum, or nil unless it knows them all.
func Constants(e *sketch.Expr) (values []string) {
	if e.Is(sketch.Record) {
		for _, field := range e.Fields {
			values = append(values, constant(field.Value))
		}
	} else if e.Is(sketch.List) || e.Is(sketch.Call, "Enum", "Literal", "literal") {
		for _, item := range e.Items {
			values = append(values, constant(item))
		}
	}
	if slices.Contains(values, "") {
		return nil
	}
	return values
}

func fromJSON(value any) *sketch.Expr {
	e := &sketch.Expr{Kind: sketch.Literal}
	switch value := value.(type) {
	case string:
		e.Kind, e.Text = sketch.Text, value
	case []any:
		e.Kind = sketch.List
		for _, item := range value {
			e.Items = append(e.Items, fromJSON(item))
		}
	case map[string]any:
		e.Kind = sketch.Object
		for _, key := range slices.Sorted(maps.Keys(value)) {
			e.Fields = append(e.Fields, sketch.Field{Key: key, Value: fromJSON(value[key])})
		}
	default:
		e.Text = JSON(value)
	}
	return e
}

// JSON spells a value without the escapes that HTML would need.
func JSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only strings and decoded JSON come here.
	return strings.TrimSpace(out.String())
}
