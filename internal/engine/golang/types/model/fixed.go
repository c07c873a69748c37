package model

import (
	"go/ast"
	"go/types"
)

// FixedVariables returns, by name, the expression that each of the package's variables holds
// for good. Sentinels are left out, as a test must name them.
func (m *Model) FixedVariables() map[string]ast.Expr {
	fixed := map[string]ast.Expr{}
	for _, object := range declared(m.own()) {
		v, isVariable := object.(*types.Var)
		_, isSentinel := m.Sentinel(object.Name())
		if isVariable && !isSentinel && m.facts.values[v] != nil && !m.facts.written[v] {
			fixed[v.Name()] = m.facts.values[v]
		}
	}
	return fixed
}
