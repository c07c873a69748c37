package model

import (
	"go/ast"
	"go/constant"
	"go/token"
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

// closeEnumeration keeps a type of flags, or of counted constants, from taking numbers that have no name.
// One such number is left where the code may have a default for it.
func (m *Model) closeEnumeration(t types.Type, open *plan.Type) {
	var numbers []int64
	for _, c := range m.Constants(t) {
		if n, exact := constant.Int64Val(constant.ToInt(c.Val())); exact {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	if open.Kind != plan.Int || len(numbers) < 2 {
		return
	}
	last, flags := numbers[len(numbers)-1], m.flags(t)
	switch {
	case len(flags) > 0 && (m.facts.masked[qualifiedName(t)] || flags[1].bit == 2*flags[0].bit):
		numbers = append([]int64{0}, numbers...)
	case last-numbers[0] != int64(len(numbers)-1):
		// They are landmarks among other values, as sizes and ports are.
		return
	case m.facts.sorted[qualifiedName(t)] && float64(last) < open.Range.Max:
		numbers = append(numbers, last+1)
	}
	open.Closed = true
	for _, n := range numbers {
		open.Samples = append(open.Samples, plan.Integer(n))
	}
}

func (f *facts) noteSorted(n ast.Node) {
	var subject ast.Expr
	switch n := n.(type) {
	case *ast.SwitchStmt:
		subject = n.Tag
	case *ast.IndexExpr:
		subject = n.Index
	case *ast.BinaryExpr:
		if slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, n.Op) {
			subject = n.X
		}
	}
	if conversion, ok := subject.(*ast.CallExpr); ok && f.pkg.Info.Types[conversion.Fun].IsType() {
		subject = conversion.Args[0]
	}
	if subject != nil {
		f.sorted[qualifiedName(f.pkg.Info.TypeOf(subject))] = true
	}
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
