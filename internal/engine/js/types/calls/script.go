package calls

import (
	"context"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
	"assay/internal/engine/tested"
)

// Reader reads calls to the callables of one source file.
type Reader struct {
	Catalog *catalog.Catalog
	Source  *source.File
	Resolve source.Resolver

	// byName holds the IDs of the callables by the last name in each way of spelling
	// them, and indexed is the size of the catalog when it was made.
	byName  map[string][]string
	indexed int
}

// candidates returns, in order, the IDs of the callables whose spelling may end in one of some names.
func (r *Reader) candidates(names ...string) []string {
	if r.indexed != len(r.Catalog.Callables) {
		r.byName, r.indexed = map[string][]string{}, len(r.Catalog.Callables)
		for id, c := range r.Catalog.Callables {
			b := catalog.CallOf(c).Binding
			names := []string{b.Export, b.Local}
			if len(b.Path) > 0 {
				names = b.Path[len(b.Path)-1:]
			}
			for _, name := range names {
				r.byName[name] = append(r.byName[name], id)
			}
		}
	}
	// A module that is itself a function goes by any name.
	ids := slices.Clone(r.byName[source.Whole])
	for _, name := range names {
		ids = append(ids, r.byName[name]...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// script is the tested.Language of JavaScript, for the text of one file.
type script struct {
	*Reader
	*tested.Script[*syntax.Node]
	ctx  context.Context
	file *source.File
	// depth and followed count the names behind the value in hand: those that are open, and all.
	depth, followed int
}

func (r *Reader) newScript(ctx context.Context, file *source.File) *script {
	s := &script{Reader: r, ctx: ctx, file: file}
	s.Script = tested.NewScript(s, r.Catalog.Callables)
	return s
}

func (s *script) Expression(text string) *syntax.Node {
	root, err := syntax.Parse(s.ctx, s.file.Path, []byte("("+text+"\n)"))
	if err != nil || root.HasError() || len(root.Parts()) != 1 {
		return nil
	}
	return source.Bare(root.First().First())
}

func (s *script) Statement(text string) bool {
	n := s.Expression(text)
	return n.Field("left").Is("identifier") && s.Bind(n.Field("left").Text(), n.Field("right"))
}

func (s *script) Result(n *syntax.Node, _ int) (plan.Value, bool) {
	v, ok := s.reader().Read(n)
	return v, ok && !v.Has(plan.Ref, plan.Make)
}

// function finds the Function or Constructor that an expression names.
func (s *script) function(n *syntax.Node, form plan.Form) *plan.Callable {
	path := strings.Split(strings.NewReplacer("!", "", "?", "").Replace(n.Text()), ".")
	imported, isImported := s.file.Imports[path[0]]
	if !isImported {
		imported, isImported = s.file.Late[path[0]]
	}
	candidates, target := s.candidates(path[len(path)-1], imported.Name), ""
	if isImported && len(candidates) > 0 {
		target, _ = s.Resolve(s.file.Path, imported.Specifier)
	}
	if isImported && imported.Name == source.Whole {
		path = path[1:]
	} else if isImported {
		path[0] = imported.Name
	}
	for _, id := range candidates {
		c := s.Catalog.Callables[id]
		b := catalog.CallOf(c).Binding
		exported, local := append([]string{b.Export}, b.Path...), append([]string{b.Local}, b.Path...)
		switch {
		case c.Form != form:
		case isImported && target != "":
			if b.Export == source.Whole && (len(path) == 0 || path[0] != source.Default) {
				exported = b.Path
			} else if b.Export == source.Whole {
				exported[0] = source.Default
			}
			if b.File == target && slices.Equal(exported, path) {
				return c
			}
		case isImported && !s.isDoc(): // It is a package's.
		// Docs import the package by its name, or not at all.
		case n.Text() == strings.Join(local, "."), b.File == s.Source.Path && s.isDoc() && slices.Equal(local, path[min(1, len(path)):]):
			return c
		}
	}
	return nil
}

// filler returns, for a call that fills an instance, the callable that does so for its class.
func (s *script) filler(c *plan.Callable, call *syntax.Node) *plan.Callable {
	if !catalog.CallOf(c).Fills {
		return c
	}
	constructor := s.function(call.Field("arguments").First().Field("constructor"), plan.Constructor)
	for _, id := range s.candidates(c.Name) {
		other := s.Catalog.Callables[id]
		if catalog.CallOf(other).Fills && slices.Contains(other.Params[0].Type.Makers, constructor) {
			return other
		}
	}
	return c
}

func (s *script) isDoc() bool { return s.file.Path == s.Source.Path && s.file != s.Source }

func (s *script) Step(n *syntax.Node) (int, bool) {
	if n = source.Bare(n); n.Is("await_expression") {
		return s.Step(n.First())
	}
	if index, ok := s.Results[n.Text()]; ok {
		return index, true
	}
	callee, form := n.Field("function"), plan.Function
	if n.Is("new_expression") {
		callee, form = n.Field("constructor"), plan.Constructor
	} else if n.Is("member_expression") {
		callee = n
	} else if !n.Is("call_expression") {
		return 0, false
	}
	var receiver *plan.Value
	c := s.function(callee, form)
	if c == nil || (callee == n) != catalog.CallOf(c).Property {
		receiver, c = s.method(callee, callee == n)
	}
	if c == nil {
		return 0, false
	}
	c = s.filler(c, n)
	args, ok := s.arguments(c, n.Field("arguments").Parts())
	if !ok {
		return 0, false
	}
	return s.Add(plan.Step{Call: c.ID, Receiver: receiver, Args: args}), true
}

func (s *script) method(callee *syntax.Node, isGetter bool) (*plan.Value, *plan.Callable) {
	callee = source.Bare(callee)
	holder, name := callee.Field("object"), callee.Field("property").Text()
	if !callee.Is("member_expression") {
		holder, name = callee, plan.Invoke
	}
	return s.Method(holder, func(c *plan.Callable) bool {
		return c.Name == name && c.Form != plan.Setter && (c.Form == plan.Getter) == isGetter
	})
}

func (s *script) arguments(c *plan.Callable, nodes []*syntax.Node) ([]plan.Value, bool) {
	args, ok := s.reader().ReadAll(nodes)
	if last := len(c.Params) - 1; last >= 0 && c.Params[last].Variadic && len(args) >= last {
		args = append(args[:last:last], plan.Value{Kind: plan.List, Items: args[last:]})
	}
	if !ok || len(args) > len(c.Params) {
		return nil, false
	}
	for i, arg := range args {
		if args[i] = conformed(arg, c.Params[i].Type); arg.Kind == plan.Undefined && c.Params[i].Optional {
			args[i] = plan.Value{Kind: plan.Omit}
		}
	}
	return args, true
}

func (s *script) reader() source.Reader { return source.Reader{Other: s.named} }

// named gives the value of a variable, an enum member or a constructor call.
func (s *script) named(n *syntax.Node) (plan.Value, bool) {
	// Each constant may name the one before it many times, so depth alone is no bound.
	const maxDepth, maxNames = 20, 1000
	if s.depth == 0 {
		s.followed = 0
	}
	s.depth++
	s.followed++
	defer func() { s.depth-- }()
	name := n.Text()
	index, isResult := s.Results[name]
	switch {
	case s.depth > maxDepth || s.followed > maxNames:
	case isResult:
		return plan.ResultOf(index), true
	case s.Names[name] != nil:
		return s.reader().Read(s.Names[name])
	case s.Catalog.IsConstant(name):
		return plan.Value{Kind: plan.Ref, Name: name}, true
	case s.file.Values[name] != nil:
		return s.reader().Read(source.Held(s.file.Values[name]))
	case n.Is("member_expression"):
		holder, ok := s.reader().Read(n.Field("object"))
		member, has := plan.Lookup(holder.Fields, n.Field("property").Text())
		return member, ok && has
	case n.Field("function").Text() == "Object.freeze":
		return s.reader().Read(n.Field("arguments").First())
	case n.Is("new_expression", "call_expression"):
		maker := s.function(n.Field("constructor"), plan.Constructor)
		if n.Is("call_expression") {
			maker = s.function(n.Field("function"), plan.Function)
		}
		if maker != nil {
			maker = s.filler(maker, n)
			args, ok := s.arguments(maker, n.Field("arguments").Parts())
			return plan.Value{Kind: plan.Make, Name: maker.ID, Items: args}, ok
		}
	}
	return plan.Value{}, false
}

// conformed gives a literal the kind that its type has: an object literal may be
// a dictionary, and an array a tuple.
func conformed(v plan.Value, t *plan.Type) plan.Value {
	if t == nil {
		return v
	}
	options := []*plan.Type{t}
	if t.Kind == plan.Union {
		options = t.Options
	}
	other := map[plan.Kind]plan.Kind{plan.Record: plan.Map, plan.List: plan.Tuple}[v.Kind]
	at := slices.IndexFunc(options, func(o *plan.Type) bool { return o.Kind == v.Kind })
	if at < 0 {
		at = slices.IndexFunc(options, func(o *plan.Type) bool { return o.Kind == other })
	}
	if at < 0 || other == "" {
		return v
	}
	t = options[at]
	result := plan.Value{Kind: t.Kind}
	for i, item := range v.Items {
		if t.Kind == plan.Tuple && i < len(t.Options) {
			result.Items = append(result.Items, conformed(item, t.Options[i]))
		} else {
			result.Items = append(result.Items, conformed(item, t.Elem))
		}
	}
	for _, field := range v.Fields {
		if t.Kind == plan.Map {
			result.Items = append(result.Items, plan.Str(field.Name), conformed(field.Value, t.Elem))
			continue
		}
		if i := slices.IndexFunc(t.Fields, func(f plan.Param) bool { return f.Name == field.Name }); i >= 0 {
			field.Value = conformed(field.Value, t.Fields[i].Type)
		}
		result.Fields = append(result.Fields, field)
	}
	return result
}
