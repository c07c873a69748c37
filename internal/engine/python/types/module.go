// Package types reads Python source. Its Python files describe the module inside
// the worker. Its Go files read their report, and plan the calls in existing text.
package types

import (
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
)

// Module is an opened Python file.
type Module struct {
	Src lang.Source
	// Name is the dotted name under which tests import the file.
	Name  string
	Roots []string
	Text  string

	// The rest is known once Describe has run.
	Unit  *plan.Unit
	Facts Facts
}
