package orm

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// receiverFor returns the type of a method's receiver, whose stores are faked as that one method uses them.
func receiverFor(site *doors.Site, t doors.Target) *plan.Type {
	receiver, constructor := *t.Callable.Receiver, *t.Callable.Receiver.Makers[0]
	body := site.Types.Bodies[constructor.ID]
	constructor.ID, constructor.Result, constructor.Params = constructor.ID+" for "+t.Callable.Name, &receiver, slices.Clone(constructor.Params)
	for i, parameter := range source.Parameters(body.Node) {
		if storeType.MatchString(parameter.Type.Text()) && i < len(constructor.Params) {
			constructor.Params[i].Type = asUsed(site, constructor.Params[i].Type, parameter, t.Body.Node)
		}
	}
	site.Catalog.Callables[constructor.ID], receiver.Makers = &constructor, []*plan.Callable{&constructor}
	return &receiver
}

func asUsed(site *doors.Site, declared *plan.Type, store source.Parameter, method *syntax.Node) *plan.Type {
	options := catalog.Alternatives(declared)
	fake := *options[max(slices.IndexFunc(options, func(t *plan.Type) bool { return t.Kind == plan.Stub }), 0)]
	fake.Fields = slices.Clone(fake.Fields)
	var document *plan.Type
	if strings.HasPrefix(store.Type.Text(), "Model<") {
		document = site.Types.Annotated(store.Type.Field("type_arguments").First())
	}
	for n := range method.All() {
		if !n.Is("member_expression") || n.Text() != "this."+store.Pattern.Text() {
			continue
		}
		if n.Parent.Is("new_expression") && document != nil {
			return function("", object(plan.Param{Name: "save", Type: function("async", document)}))
		}
		names, last := chainFrom(n)
		at := slices.IndexFunc(fake.Fields, func(f plan.Param) bool { return len(names) > 0 && f.Name == names[0] })
		switch isUnused := last.Parent.Is("await_expression") && last.Parent.Parent.Is("expression_statement"); {
		case at < 0:
		case isUnused && strings.Count(method.Text(), n.Parent.Text()+"(") == 1:
			fake.Fields[at].Type = chain(names, nil)
		case document != nil && resultOf(names[0], document) != nil:
			fake.Fields[at].Type = chain(names, resultOf(names[0], document))
		}
	}
	return &fake
}

// chainFrom returns the methods that are called on an expression, each on the result of the one before, and the last of those calls.
func chainFrom(n *syntax.Node) (names []string, last *syntax.Node) {
	for last = n; last.Parent.Is("member_expression") && last.Parent.Role == "function"; last = last.Parent.Parent {
		name := last.Parent.Field("property").Text()
		if name == "then" || name == "catch" {
			break
		}
		names = append(names, name)
	}
	return names, last
}

// chain returns the type of the first of some methods, of which the last gives a result.
func chain(names []string, result *plan.Type) *plan.Type {
	if len(names) == 1 {
		return function("async", result)
	}
	query, last := object(), names[len(names)-1]
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names[1 : len(names)-1]))) {
		self := plan.Value{Kind: plan.Self}
		query.Fields = append(query.Fields, plan.Param{Name: name, Type: function("", &plan.Type{Kind: plan.Literal, Value: &self})})
	}
	query.Fields = append(query.Fields, plan.Param{Name: last, Type: function("async", result)})
	return function("", query)
}

var findsOne = regexp.MustCompile(`^find(One|ById)`)

// resultOf returns what a query of a Mongoose model resolves to, or nil. Its declared type is too deep for the compiler to describe.
func resultOf(method string, document *plan.Type) *plan.Type {
	switch {
	case method == "find":
		return &plan.Type{Kind: plan.List, Elem: document}
	case findsOne.MatchString(method):
		return &plan.Type{Kind: plan.Union, Options: append(slices.Clone(catalog.Alternatives(document)), &plan.Type{Kind: plan.Null})}
	case method == "create":
		return document
	case strings.Contains(strings.ToLower(method), "count"):
		return &plan.Type{Kind: plan.Int}
	}
	return nil
}

func function(manner string, result *plan.Type) *plan.Type {
	return &plan.Type{Kind: plan.Func, Name: manner, Elem: result, Detail: catalog.TypeDetail{Loose: true}}
}

func object(methods ...plan.Param) *plan.Type {
	return &plan.Type{Kind: plan.Stub, Fields: methods, Detail: catalog.TypeDetail{Loose: true}}
}
