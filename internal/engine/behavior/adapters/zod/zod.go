// Package zod knows zod's schemas. Most of its builders, such as z.string and
// z.union, have the names of types, and are read as those.
package zod

import (
	"slices"
	"strings"

	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
)

// Library has the rest.
var Library = schema.Library{
	Rules: map[string]schema.Rule{
		"describe": schema.Describe, "optional": schema.Optional, "nullish": schema.Optional, "regex": schema.Pattern,
		"min": schema.AtLeast, "gte": schema.AtLeast, "gt": schema.Over,
		"max": schema.AtMost, "lte": schema.AtMost, "lt": schema.Under,
		"positive": fromZero(true), "nonempty": fromZero(true), "nonnegative": fromZero(false),
		"email": format("email"), "url": format("url"), "uuid": format("uuid"), "datetime": format("datetime"),
		"int": func(p *schema.Param, _ *sketch.Expr) { p.Kind = "integer" },
	},
	Builders: map[string]func(schema.Reader, *sketch.Expr) schema.Param{
		"zodtojsonschema": converted, "tojsonschema": converted,
		"strictobject": object, "looseobject": object,
		"email": formatted, "url": formatted, "uuid": formatted,
		"nativeenum": func(_ schema.Reader, call *sketch.Expr) schema.Param { return schema.Enum(call) },
	},
	Members: []string{"shape"},
	Chain:   chain,
}

func fromZero(exclusive bool) schema.Rule {
	return func(p *schema.Param, _ *sketch.Expr) { p.Low = &schema.Bound{Exclusive: exclusive} }
}

func format(name string) schema.Rule {
	return func(p *schema.Param, _ *sketch.Expr) { p.Format = name }
}

func converted(r schema.Reader, call *sketch.Expr) schema.Param { return r.Inner().Read(call.Item(0)) }

func object(r schema.Reader, call *sketch.Expr) schema.Param { return r.Object(call.Item(0)) }

func formatted(_ schema.Reader, call *sketch.Expr) schema.Param {
	return schema.Param{Kind: "string", Format: strings.ToLower(call.Text)}
}

func chain(r schema.Reader, p schema.Param, call *sketch.Expr) schema.Param {
	switch call.Text {
	case "extend", "merge":
		p.Fields = append(p.Fields, r.Inner().Read(call.Item(0)).Fields...)
	case "array":
		return schema.Param{Kind: "array", Element: &p}
	case "partial":
		for i := range p.Fields {
			p.Fields[i].Optional = true
		}
	case "pick", "omit":
		p.Fields = slices.DeleteFunc(p.Fields, func(f schema.Param) bool { return (call.Item(0).Raw(f.Name) == nil) == (call.Text == "pick") })
	}
	return p
}
