// Package adapters lists the libraries in which tools, prompts and their schemas are written.
package adapters

import (
	"assay/internal/engine/behavior/adapters/mcp"
	"assay/internal/engine/behavior/adapters/pydantic"
	"assay/internal/engine/behavior/adapters/zod"
	"assay/internal/engine/behavior/schema"
)

// Schemas reads the schemas of them all.
var Schemas = schema.Reader{Libraries: []schema.Library{zod.Library, pydantic.Library, mcp.Library}}
