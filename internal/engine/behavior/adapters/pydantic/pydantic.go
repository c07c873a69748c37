// Package pydantic knows what pydantic adds to a class's annotations.
package pydantic

import (
	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
)

// Library has Field, and the methods that turn a model into a JSON Schema.
var Library = schema.Library{
	Declarer: "Field",
	Rules: map[string]schema.Rule{
		"defaultfactory": schema.Optional, "regex": schema.Pattern,
		"ge": schema.AtLeast, "le": schema.AtMost, "gt": schema.Over, "lt": schema.Under,
	},
	Builders: map[string]func(schema.Reader, *sketch.Expr) schema.Param{"model_json_schema": model, "schema": model},
}

func model(r schema.Reader, call *sketch.Expr) schema.Param { return r.Inner().Read(call.Of) }
