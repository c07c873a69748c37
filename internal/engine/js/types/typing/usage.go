package typing

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// follower traces a value through the code that uses it.
type follower struct {
	*Resolver
	in   *source.File
	hops int
	seen map[visit]bool
}

type visit struct {
	node *syntax.Node
	into *evidence
}

const (
	maxHops    = 4
	maxVisits  = 3000
	maxNesting = 7
)

func (r *Resolver) follow(file *source.File) follower {
	return follower{Resolver: r, in: file, seen: map[visit]bool{}}
}

// usedAs infers the type that some expressions of the file under test must have.
func (r *Resolver) usedAs(expressions ...*syntax.Node) *plan.Type {
	return r.UsedIn(r.file, expressions...)
}

// UsedIn is usedAs for any file.
func (r *Resolver) UsedIn(file *source.File, expressions ...*syntax.Node) *plan.Type {
	var e evidence
	f := r.follow(file)
	for _, n := range expressions {
		f.use(n, &e)
	}
	return e.nullable("", 0)
}

// Annotated returns the values that a type allows, as the file under test spells it.
func (r *Resolver) Annotated(annotation *syntax.Node) *plan.Type {
	return r.AnnotatedIn(r.file, annotation)
}

// AnnotatedIn is Annotated for any file.
func (r *Resolver) AnnotatedIn(file *source.File, annotation *syntax.Node) *plan.Type {
	return r.resolve(scope{file: file}.at(annotation))
}

// Signature returns what a function takes and returns, as the type of a fake. The result of one among Senders is the compiler's.
func (r *Resolver) Signature(function source.Decl) *plan.Type {
	s := scope{file: function.File}
	t := r.fake(function.Node, s)
	list := source.Decl{File: function.File, Node: cmp.Or(function.Node.Field("parameters"), function.Node.Field("parameter"))}
	if id, ok := r.ask(compiler.Reply, list, true); ok {
		r.setReply(t, id, s)
	}
	return t
}

// callsOf returns the file's calls to methods of a name.
func (r *Resolver) callsOf(method string) []*syntax.Node {
	var calls []*syntax.Node
	for n := range r.file.Root.All() {
		if _, name, _ := source.MethodCall(n); name == method {
			calls = append(calls, n)
		}
	}
	return calls
}

// pattern follows the names that a pattern binds, through the code of within.
func (f follower) pattern(p, within *syntax.Node, e *evidence) {
	switch {
	case p.Is("identifier", "shorthand_property_identifier_pattern"):
		name, binder := p.Text(), source.Binder(p, p.Text())
		for n := range within.All() {
			if n.Is("identifier", "shorthand_property_identifier") && n != p && n.Text() == name && source.Binder(n, name) == binder {
				f.use(n, e)
			}
		}
	case p.Is("assignment_pattern", "object_assignment_pattern"):
		f.defaulted(p.Field("right"), e)
		f.pattern(p.Field("left"), within, e)
	case p.Is("array_pattern"):
		e.add(strong, plan.List)
		for _, part := range p.Parts() {
			f.pattern(part, within, e.element())
		}
	case p.Is("object_pattern"):
		for _, part := range p.Parts() {
			switch part.Type {
			case "pair_pattern":
				f.pattern(part.Field("value"), within, e.field(source.Key(part.Field("key"))))
			case "object_assignment_pattern":
				f.pattern(part, within, e.field(part.Field("left").Text()))
			case "shorthand_property_identifier_pattern":
				f.pattern(part, within, e.field(part.Text()))
			}
		}
	}
}

func (f follower) defaulted(value *syntax.Node, e *evidence) {
	e.optional = true
	if syntax.IsFunction(source.Bare(value)) {
		e.add(checked, plan.Func)
	}
	f.compared(value, e)
}

func (f follower) compared(other *syntax.Node, e *evidence) {
	if v, ok := f.program.Constants(f.in).Read(other); ok {
		e.like(v)
	}
}

// parameter follows a function's parameter.
func (f follower) parameter(function *syntax.Node, p source.Parameter, e *evidence) {
	if p.Default != nil {
		f.defaulted(p.Default, e)
	}
	f.pattern(p.Pattern, function, e)
	if p.Node.Child("accessibility_modifier", "readonly") != nil {
		f.property(function, "this."+p.Pattern.Text(), e)
	}
}

// property follows a field of this, through the class or file around n.
func (f follower) property(n *syntax.Node, spelled string, e *evidence) {
	within := cmp.Or(source.Enclosing(n, syntax.IsClass), f.in.Root)
	for other := range within.All() {
		if other.Is("member_expression") && other.Text() == spelled {
			f.use(other, e)
		}
	}
}

// use notes what the place of an expression says about its value.
func (f follower) use(n *syntax.Node, e *evidence) {
	parent := n.Parent
	if parent == nil || f.seen[visit{n, e}] || len(f.seen) > maxVisits || e.depth > maxNesting {
		return
	}
	f.seen[visit{n, e}] = true
	e.used = e.used || !parent.Is("expression_statement", "await_expression")
	switch parent.Type {
	case "await_expression":
		e.awaited = true
		f.use(parent, e)
	case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		f.use(parent, e)
	case "as_expression":
		if !f.annotated(parent.Parts()[len(parent.Parts())-1], e) {
			f.use(parent, e)
		}
	case "return_statement":
		f.annotated(source.Enclosing(n, syntax.IsFunction).Field("return_type"), e)
	case "variable_declarator":
		if n.Role == "value" && !f.annotated(parent.Field("type"), e) {
			f.pattern(parent.Field("name"), parent.Parent.Parent, e)
		}
	case "assignment_expression":
		f.assigned(n, e)
	case "member_expression":
		f.member(parent, e)
	case "subscript_expression":
		f.subscript(n, e)
	case "call_expression":
		e.optional = e.optional || parent.Child("optional_chain", "?.") != nil
		f.use(parent, e.returned())
	case "arguments":
		f.argument(parent.Parent, slices.Index(parent.Parts(), n), e)
	case "binary_expression", "augmented_assignment_expression":
		f.operand(n, e)
	case "unary_expression", "update_expression":
		f.unary(parent, e)
	case "for_in_statement":
		if n.Role == "right" && parent.Field("operator").Text() == "of" {
			e.add(strong, plan.List)
			f.pattern(parent.Field("left"), parent, e.element())
		} else if n.Role == "right" {
			e.add(checked, plan.Map)
		}
	case "throw_statement":
		e.add(strong, plan.Error)
	case "spread_element":
		f.spread(parent, e)
	case "template_substitution":
		e.add(weak, plan.String)
	case "switch_statement":
		for _, clause := range parent.Field("body").Parts() {
			f.equated(clause.Field("value"), e)
		}
	case "if_statement", "ternary_expression":
		if n.Role == "condition" {
			e.tested()
		} else {
			f.use(parent, e)
		}
	}
}

func (e *evidence) tested() {
	e.add(weak, plan.Bool)
	e.optional = true
}

// annotated notes a type that the code gives the value, if it says anything.
func (f follower) annotated(annotation *syntax.Node, e *evidence) bool {
	if annotation == nil {
		return false
	}
	declared, _ := awaited(scope{file: f.in}.at(annotation))
	gaps := f.doubts.gaps
	t := f.resolve(declared)
	f.doubts.gaps = gaps // It is a hint, and no part of the type in hand.
	if t.Kind == plan.Any || isNothing(t) {
		return false
	}
	// Record<string, unknown> says less than the fields that the code goes on to read.
	if t.Kind == plan.Map && t.Name == "" && t.Elem.Kind == plan.Any {
		e.add(weak, plan.Map)
		return false
	}
	e.declare(t)
	return true
}

func (e *evidence) declare(t *plan.Type) {
	if !slices.Contains(e.declared, t) && len(e.declared) < 4 {
		e.declared = append(e.declared, t)
	}
}

func (f follower) assigned(n *syntax.Node, e *evidence) {
	left := n.Parent.Field("left")
	switch {
	case n.Is("call_expression") && strings.HasPrefix(n.Text(), left.Text()+"."):
		e.rebound = true
	// In node = node.next, what follows describes the old value too.
	case n == left || left.Text() == rewrite.Root(n).Text():
	case left.Is("identifier"):
		f.pattern(left, source.Enclosing(n, syntax.IsFunction), e)
	case left.Field("object").Is("this"):
		f.property(n, left.Text(), e)
	}
}

var counterName = regexp.MustCompile(`^([ijkn]|idx|index|pos|\d+)\b|\.length`)

func (f follower) subscript(n *syntax.Node, e *evidence) {
	index := n.Parent.Field("index")
	switch {
	case n == index:
		e.add(weak, plan.String, plan.Int)
	case index.Is("string"):
		f.use(n.Parent, e.field(source.Key(index)))
	case counterName.MatchString(index.Text()):
		e.add(weak, plan.String)
		e.add(checked, plan.List)
		f.use(n.Parent, e.element())
	default:
		e.add(checked, plan.Map)
		f.use(n.Parent, e.element())
	}
}

func (f follower) spread(spread *syntax.Node, e *evidence) {
	if !spread.Parent.Is("object") {
		e.add(checked, plan.List)
		return
	}
	// In { ...defaults, ...options }, the one shows the shape of the other.
	e.add(weak, plan.Map)
	for _, sibling := range spread.Parent.Parts() {
		if sibling.Is("spread_element") && sibling != spread {
			f.compared(sibling.First(), e)
		}
	}
	f.use(spread.Parent, e)
}

var typeofKinds = map[string]plan.Kind{
	"string": plan.String, "number": plan.Int, "boolean": plan.Bool, "function": plan.Func, "object": plan.Map,
}

func (f follower) unary(n *syntax.Node, e *evidence) {
	switch n.Field("operator").Text() {
	case "!":
		e.tested()
	case "typeof":
		// The name is compared with this expression, or with a variable that holds it.
		var named evidence
		f.use(n, &named)
		for _, name := range named.samples {
			if k, ok := typeofKinds[name.Text]; ok && (k != plan.Map || len(e.names) == 0) {
				e.add(checked, k)
			}
			e.optional = e.optional || name.Text == "undefined"
		}
	case "-", "~", "++", "--":
		e.add(strong, plan.Int)
	case "+":
		e.add(checked, plan.Int)
	}
}

func (f follower) operand(n *syntax.Node, e *evidence) {
	parent := n.Parent
	op, other := parent.Field("operator").Text(), parent.Field("left")
	if n == other {
		other = parent.Field("right")
	}
	switch op {
	case "||", "??", "||=", "??=":
		if n.Role == "left" {
			f.defaulted(other, e)
		}
		f.use(parent, e)
	case "&&":
		if n.Role == "left" {
			e.tested()
		} else {
			f.use(parent, e)
		}
	case "==", "===", "!=", "!==":
		f.equated(other, e)
	case "<", "<=", ">", ">=":
		e.add(checked, plan.Int)
	case "+", "+=":
		if strings.ContainsAny(parent.Text(), "\"'`") {
			e.add(weak, plan.String)
		} else {
			e.add(weak+1, plan.Int)
		}
	case "instanceof":
		if n.Role == "left" {
			f.instanceOf(other.Text(), e)
		}
	case "in":
		if n.Role == "left" {
			e.add(checked, plan.String)
		} else if other.Is("string") {
			e.field(source.Key(other)).optional = true
		}
	default:
		e.add(strong, plan.Int)
	}
}

func (f follower) instanceOf(name string, e *evidence) {
	if decl := f.program.Lookup(f.in, name, source.Values); syntax.IsClass(decl.Node) {
		if built := f.instances(decl, unknown); !isUnknown(built) {
			e.declare(built)
		}
	} else if t := f.builtin(name, nil); decl.Node == nil && t.Kind != plan.Any && name != "String" && name != "Number" {
		e.declare(t)
	}
}
