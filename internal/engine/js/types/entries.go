package types

import (
	"maps"
	"slices"

	"assay/internal/engine/plan"
)

// ByEntry returns the callables whose bodies were rewritten, by the probe that fires as each is called.
func (m *Module) ByEntry() map[int]*plan.Callable {
	callables := map[int]*plan.Callable{}
	for _, id := range slices.Sorted(maps.Keys(m.resolver.Bodies)) {
		entry, isRewritten := m.Table.Places[m.resolver.Bodies[id].Node]
		if isRewritten && callables[entry] == nil && m.Catalog.Callables[id] != nil {
			callables[entry] = m.Catalog.Callables[id]
		}
	}
	return callables
}
