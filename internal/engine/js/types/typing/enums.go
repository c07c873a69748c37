package typing

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

const (
	// largeEnum is the size past which the members that the code names come first.
	largeEnum = 12
	// combinedFlags is how many flags are tried in pairs, and all together.
	combinedFlags = 4
)

func (r *Resolver) enum(decl source.Decl) *plan.Type {
	var members []plan.Field
	var reader source.Reader
	reader.Other = func(n *syntax.Node) (plan.Value, bool) {
		if n.Is("binary_expression") {
			return bitwise(reader, n)
		}
		return plan.Lookup(members, strings.TrimPrefix(n.Text(), decl.Name()+"."))
	}
	next := 0.0
	for _, member := range decl.Node.Field("body").Parts() {
		key, value := source.Key(member), source.Number(next)
		if member.Is("enum_assignment") {
			key = source.MemberName(member)
			var ok bool
			if value, ok = reader.Read(member.Field("value")); !ok {
				value = plan.Value{Kind: plan.Opaque}
			}
		}
		next, _ = value.Numeric()
		next++
		members = append(members, plan.Field{Name: key, Value: value})
	}
	return r.enumOf(catalog.Exported(decl.File, decl.Name()), members)
}

func bitwise(reader source.Reader, n *syntax.Node) (plan.Value, bool) {
	operands, ok := reader.ReadAll([]*syntax.Node{n.Field("left"), n.Field("right")})
	if !ok || operands[0].Kind != plan.Int || operands[1].Kind != plan.Int {
		return plan.Value{}, false
	}
	left, right := bitsOf(operands[0]), bitsOf(operands[1])
	switch n.Field("operator").Text() {
	case "<<":
		return plan.Integer(int64(int32(left << (right % 32)))), true
	case "|":
		return plan.Integer(int64(int32(left | right))), true
	}
	return plan.Value{}, false
}

// bitsOf returns an Int as JavaScript's bitwise operators see it.
func bitsOf(v plan.Value) uint32 {
	n, _ := strconv.ParseInt(v.Text, 10, 64) // What is no integer has no bits.
	return uint32(n)
}

// enumOf returns a union of an enum's members, in order, and then of combinations if they are
// flags. With no binding, a test can only give their values.
func (r *Resolver) enumOf(b *catalog.Binding, members []plan.Field) *plan.Type {
	enum := kind(plan.Union)
	if b == nil {
		for _, member := range members {
			if member.Value.Kind == plan.String {
				enum.Options = append(enum.Options, loosened(literal(member.Value)))
			} else if member.Value.Kind != plan.Opaque {
				enum.Options = append(enum.Options, literal(member.Value))
			}
		}
		return enum
	}
	name := strings.Join(append([]string{b.Local}, b.Path...), ".")
	areFlags := r.areFlags(name, members)
	var flags []string
	for _, member := range members {
		ref := name + "." + member.Name
		r.catalog.Refs[ref] = catalog.Ref{Binding: b.Member(member.Name), Value: &member.Value}
		option := literal(plan.Value{Kind: plan.Ref, Name: ref})
		if areFlags && bits.OnesCount32(bitsOf(member.Value)) == 1 {
			option.Detail = catalog.TypeDetail{Flag: true}
			if r.uses(member.Name) || len(members) <= largeEnum {
				flags = append(flags, ref)
			}
		}
		enum.Options = append(enum.Options, option)
	}
	for _, combination := range combinations(flags[:min(len(flags), combinedFlags)]) {
		enum.Options = append(enum.Options, literal(plan.Value{Kind: plan.Ref, Name: strings.Join(combination, catalog.FlagSeparator)}))
	}
	return enum
}

func combinations(flags []string) (all [][]string) {
	for i, first := range flags {
		for _, second := range flags[i+1:] {
			all = append(all, []string{first, second})
		}
	}
	if len(flags) > 2 {
		all = append(all, flags)
	}
	return all
}

// areFlags reports whether an enum's members are meant to be combined: the file does so, or they skip from bit to bit.
func (r *Resolver) areFlags(name string, members []plan.Field) bool {
	if len(members) < 2 || slices.ContainsFunc(members, func(m plan.Field) bool { return m.Value.Kind != plan.Int }) {
		return false
	}
	if r.combinesValues(name) {
		return true
	}
	var single, all uint32
	for _, member := range members {
		all |= bitsOf(member.Value)
		if bits.OnesCount32(bitsOf(member.Value)) == 1 {
			single |= bitsOf(member.Value)
		}
	}
	counts := slices.ContainsFunc(members, func(m plan.Field) bool { return m.Value.Text == "3" }) && int(all) < 2*len(members)
	return bits.OnesCount32(single) > 2 && all == single && !counts
}

// combinesValues reports whether the file applies a bitwise operator to a member of an enum.
func (r *Resolver) combinesValues(name string) bool {
	for n := range r.file.Root.All() {
		operator := strings.TrimSuffix(n.Field("operator").Text(), "=")
		if (operator == "|" || operator == "&") && source.Bare(n.Field("right")).Field("object").Text() == name {
			return true
		}
	}
	return false
}

func (r *Resolver) compiledEnum(shape compiler.Shape) *plan.Type {
	var members []plan.Field
	for _, m := range shape.Members {
		members = append(members, plan.Field{Name: m.Name, Value: m.Value})
	}
	key := "enum " + shape.File + shape.Name + strconv.Itoa(len(members))
	if r.named[key] != nil {
		return r.named[key]
	}
	enum := r.asNamed(r.enumOf(r.binding(shape), members), shape)
	if len(members) > largeEnum {
		isNamed := func(t *plan.Type) bool { return r.uses(t.Value.Name[strings.LastIndexByte(t.Value.Name, '.')+1:]) }
		named := slices.DeleteFunc(slices.Clone(enum.Options), func(t *plan.Type) bool { return !isNamed(t) })
		enum.Options = append(named, slices.DeleteFunc(enum.Options, isNamed)...)
	}
	r.named[key] = enum
	return enum
}

func (r *Resolver) compiledEnumMember(shape compiler.Shape) *plan.Type {
	enum := r.Answers.Shape(shape.Of)
	at := slices.IndexFunc(enum.Members, func(m compiler.Member) bool { return m.Name == shape.Name })
	if at < 0 {
		return unknown()
	}
	return union(r.enumOf(r.binding(enum), []plan.Field{{Name: shape.Name, Value: enum.Members[at].Value}}).Options...)
}

// returnedEnum returns the project's enum of which a function returns only members, or nil.
func (r *Resolver) returnedEnum(body source.Decl) *plan.Type {
	var found source.Decl
	var isMember func(n *syntax.Node) bool
	isMember = func(n *syntax.Node) bool {
		switch n = source.Bare(n); {
		case n.Is("ternary_expression"):
			return isMember(n.Field("consequence")) && isMember(n.Field("alternative"))
		case n.Is("binary_expression") && n.Field("operator").Text() == "|":
			return isMember(n.Field("left")) && isMember(n.Field("right"))
		case !n.Is("member_expression"):
			return false
		}
		decl := r.program.Lookup(body.File, n.Field("object").Text(), source.Values)
		isSame := found.Node == nil || decl == found
		found = decl
		return isSame && decl.Node.Is("enum_declaration")
	}
	returned := source.Returned(body.Node)
	if len(returned) == 0 || slices.ContainsFunc(returned, func(n *syntax.Node) bool { return !isMember(n) }) {
		return nil
	}
	return r.enum(found)
}

var capitalized = regexp.MustCompile(`^[A-Z]`)

// namesEnum reports whether a function mentions what looks like a member of an enum, which it may then return.
func (r *Resolver) namesEnum(body source.Decl) bool {
	for n := range body.Node.Field("body").All() {
		holder := n.Field("object")
		if !n.Is("member_expression") || n.Role == "function" || n.Role == "constructor" || n.Parent.Is("switch_case") {
			continue
		}
		if operator := n.Parent.Field("operator").Text(); strings.Contains(operator, "==") || strings.HasPrefix(operator, "!=") {
			continue
		}
		if r.program.Lookup(body.File, holder.Text(), source.Values).Node.Is("enum_declaration") {
			return true
		}
		imported, isImported := body.File.Imports[rewrite.Root(n).Text()]
		isPackages := isImported && r.program.Imported(body.File, imported.Specifier) == nil
		owner := holder.Text()[strings.LastIndexByte(holder.Text(), '.')+1:]
		if isPackages && capitalized.MatchString(owner) && capitalized.MatchString(n.Field("property").Text()) {
			return true
		}
	}
	return false
}
