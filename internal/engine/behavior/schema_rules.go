package behavior

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/behavior/sketch"
)

// keywords reads pydantic's Field(...).
func (p *param) keywords(e *sketch.Expr) {
	if e.Is(sketch.Call) {
		for _, field := range e.Fields {
			p.constrain(field.Key, field.Value.Resolve())
		}
	}
}

// constrain applies a rule, under any of the names that the schema languages give it.
func (p *param) constrain(rule string, value *sketch.Expr) {
	limit := func(exclusive bool) *bound {
		if number, err := strconv.ParseFloat(constant(value), 64); err == nil {
			return &bound{number, exclusive}
		}
		return nil
	}
	switch rule = strings.ToLower(strings.ReplaceAll(rule, "_", "")); rule {
	case "describe", "description", "argumentdescription":
		p.about = value.String()
	case "optional", "nullish", "defaultfactory":
		p.optional = true
	case "required", "requiredargument":
		p.optional = false
	case "default", "defaultstring", "defaultnumber", "defaultbool":
		if p.optional, p.fallback = true, constant(value); p.fallback == "null" {
			p.fallback = ""
		}
	case "int":
		p.kind = "integer"
	case "min", "minimum", "minlength", "minitems", "gte", "ge":
		p.low = limit(false)
	case "max", "maximum", "maxlength", "maxitems", "lte", "le":
		p.high = limit(false)
	case "gt", "exclusiveminimum":
		p.low = limit(true)
	case "lt", "exclusivemaximum":
		p.high = limit(true)
	case "positive", "nonempty", "nonnegative":
		p.low = &bound{0, rule != "nonnegative"}
	case "email", "url", "uuid", "datetime":
		p.format = rule
	case "format":
		p.format = value.String()
	case "regex", "pattern":
		if value != nil {
			p.pattern = cmp.Or(value.String(), value.Source)
		}
	}
}

// constant spells a literal as JSON, and anything else as "".
func constant(e *sketch.Expr) string {
	switch e = e.Resolve(); {
	case e.Is(sketch.Text):
		return quoteJSON(e.Text)
	case e.Is(sketch.Literal):
		return e.Text
	}
	return ""
}

// constants returns the values of a list or an enum, or nil unless it knows them all.
func constants(e *sketch.Expr) (values []string) {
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
		e.Text = quoteJSON(value)
	}
	return e
}

func quoteJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only strings and decoded JSON come here.
	return strings.TrimSpace(out.String())
}
