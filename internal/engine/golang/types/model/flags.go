package model

import (
	"go/constant"
	"go/types"
	"math/bits"
	"slices"
	"strconv"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

type flag struct {
	constant *types.Const
	bit      uint64
}

// flags returns the one-bit constants of a type whose values are sets of them, and none for any other type.
func (m *Model) flags(t types.Type) (flags []flag) {
	counts := false
	for _, c := range m.Constants(t) {
		n, exact := constant.Uint64Val(constant.ToInt(c.Val()))
		if exact && bits.OnesCount64(n) == 1 && !slices.ContainsFunc(flags, func(f flag) bool { return f.bit == n }) {
			flags = append(flags, flag{c, n})
		}
		counts = counts || exact && n == 3
	}
	// 1, 2, 3 and 4 are more likely a count, unless the code takes them apart.
	if len(flags) > 1 && m.facts.masked[qualifiedName(t)] || len(flags) > 2 && !counts {
		return flags
	}
	return nil
}

// Flags returns the constants that a number is the union of, or none.
func (m *Model) Flags(v plan.Value, t types.Type) (constants []*types.Const) {
	left, err := strconv.ParseUint(v.Text, 10, 64)
	if err != nil || v.Kind != plan.Int {
		return nil
	}
	for _, f := range m.flags(t) {
		if left&f.bit != 0 {
			constants, left = append(constants, f.constant), left&^f.bit
		}
	}
	if left != 0 {
		return nil
	}
	return constants
}

// flagUnions returns some pairs of a type's flags, and all of them together.
func (m *Model) flagUnions(t types.Type) (unions []constant.Value) {
	flags, all := m.flags(t), uint64(0)
	for i, f := range flags {
		all |= f.bit
		for _, earlier := range flags[:i] {
			if len(unions) < limits.FlagPairs {
				unions = append(unions, constant.MakeUint64(earlier.bit|f.bit))
			}
		}
	}
	if all != 0 {
		unions = append(unions, constant.MakeUint64(all))
	}
	return unions
}
