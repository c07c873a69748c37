package typing

import (
	"cmp"
	"regexp"
	"slices"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// How much a use says about a value's kind.
const (
	weak    = 1 // it would suit other kinds too
	checked = 3 // the code tests for the kind
	strong  = 4 // the use fails for other kinds
)

// evidence is what the uses of a value say about it.
type evidence struct {
	scores   map[plan.Kind]int
	samples  []plan.Value
	declared []*plan.Type
	// sentinels are those that it is compared with.
	sentinels []source.Decl
	// names lists the fields in the order of their first use.
	names  []string
	fields map[string]*evidence
	// elem describes an item of a collection, and result what a call returns.
	elem, result *evidence
	// optional: the code copes with its absence. isMap: it has Map's methods.
	optional, awaited, used, isMap bool
	// rebound: it replaces the value that it was got from. returnsSelf: it is a builder's method.
	rebound, returnsSelf bool
	// fallback is what a record of defaults holds for a field.
	fallback *plan.Value
	depth    int
}

func (e *evidence) add(weight int, kinds ...plan.Kind) {
	if e.scores == nil {
		e.scores = map[plan.Kind]int{}
	}
	for _, k := range kinds {
		e.scores[k] = max(e.scores[k], weight)
	}
}

func (e *evidence) field(name string) *evidence {
	if e.fields[name] == nil {
		if e.fields == nil {
			e.fields = map[string]*evidence{}
		}
		e.fields[name], e.names = &evidence{depth: e.depth + 1}, append(e.names, name)
	}
	e.add(checked, plan.Record)
	return e.fields[name]
}

func (e *evidence) element() *evidence {
	e.elem = cmp.Or(e.elem, &evidence{depth: e.depth + 1})
	return e.elem
}

func (e *evidence) returned() *evidence {
	e.add(strong, plan.Func)
	// A method's call adds no depth, so that a query builder's chain is followed to its end.
	e.result = cmp.Or(e.result, &evidence{depth: max(e.depth-1, 0)})
	return e.result
}

// like notes that the value is compared with, or defaults to, v.
func (e *evidence) like(v plan.Value) {
	switch v.Kind {
	case plan.Null, plan.Undefined:
		e.optional = true
	case plan.Record:
		e.add(weak, plan.Map)
		for _, f := range v.Fields {
			e.field(f.Name).like(f.Value)
			e.fields[f.Name].optional, e.fields[f.Name].fallback = true, &f.Value
		}
	case plan.Int, plan.Float:
		e.add(checked, plan.Int)
	case plan.List:
		e.add(checked, plan.List)
		for _, item := range v.Items {
			e.element().like(item)
		}
	default:
		e.add(checked, v.Kind)
		e.isMap = e.isMap || v.Kind == plan.Map
		if v.Kind == plan.String && v.Text != "" {
			e.samples = append(e.samples, v)
		}
	}
}

var optionsName = regexp.MustCompile(`(?i)(^opts?$|options|settings|overrides|flags)`)

// likeliestFirst breaks ties between kinds.
var likeliestFirst = []plan.Kind{
	plan.String, plan.Int, plan.List, plan.Record, plan.Map, plan.Set, plan.Func, plan.Time, plan.Regex, plan.Bytes, plan.Error, plan.Bool,
}

var pluralName = regexp.MustCompile(`(?i)([^su]s|list|arr|array)$`)

// guess returns the type that the evidence points to.
func (e *evidence) guess(name string, depth int) *plan.Type {
	if e == nil || depth > maxNesting+1 {
		return &plan.Type{Kind: plan.Any, Guessed: true}
	}
	best := 0
	for _, score := range e.scores {
		best = max(best, score)
	}
	kinds := slices.DeleteFunc(slices.Clone(likeliestFirst), func(k plan.Kind) bool {
		explained := k == plan.Record && len(e.declared) > 0
		isRuledOut := best == strong && e.scores[k] < checked
		return e.scores[k] == 0 || explained || isRuledOut || e.scores[k] == weak && (best > weak || len(e.declared) > 0)
	})
	rank := func(k plan.Kind) int {
		if k == plan.List && pluralName.MatchString(name) {
			return 2*e.scores[k] + 1
		}
		return 2 * e.scores[k]
	}
	slices.SortStableFunc(kinds, func(a, b plan.Kind) int { return rank(b) - rank(a) })

	var options []*plan.Type
	for _, k := range kinds {
		options = append(options, e.typeOfKind(k, name, depth))
		if k == plan.Int {
			options = append(options, &plan.Type{Kind: plan.Float, Guessed: true})
		}
	}
	options = append(options, e.declared...)
	if len(options) == 0 || best == weak && len(e.declared) == 0 && !slices.Equal(kinds, []plan.Kind{plan.Bool}) {
		options = append(options, &plan.Type{Kind: plan.Any, Guessed: true})
	}
	// A test of truth alone says little unless the name is that of a flag.
	if slices.Equal(kinds, []plan.Kind{plan.Bool}) && best == weak && !flagName.MatchString(name) {
		options = append(options, &plan.Type{Kind: plan.String, Guessed: true})
	}
	guessed := *union(options...)
	if guessed.Kind == plan.Instance {
		return options[0]
	}
	guessed.Guessed = true
	return &guessed
}

var flagName = regexp.MustCompile(`^(is|has|can|should|allow|use|include|require|ignore|enable|disable|skip|force|no)[A-Z_]|(ed|ve|ose|ict|ng|ok)$`)

func (e *evidence) typeOfKind(k plan.Kind, name string, depth int) *plan.Type {
	t := &plan.Type{Kind: k, Guessed: true}
	switch k {
	case plan.String:
		t.Samples = e.samples
	case plan.List, plan.Set:
		t.Elem = e.elem.guess("", depth+1)
	case plan.Map:
		if t.Key, t.Elem = kind(plan.String), e.elem.guess("", depth+1); e.isMap {
			t.Name = "Map"
		}
	case plan.Bytes:
		t.Name = "Buffer"
	case plan.Error:
		t.Name = "Error"
	case plan.Func:
		if e.returnsSelf {
			return returnsSelf()
		}
		t.Throws = []*plan.Type{{Kind: plan.Error, Name: "Error"}}
		if e.result != nil && e.result.awaited {
			t.Name = "async"
		}
		if e.result != nil && e.result.used {
			t.Elem = e.result.nullable(name, depth)
		}
	case plan.Record:
		if e.chain() >= leastChain {
			e = e.flattened()
		}
		for _, key := range e.names {
			field := e.fields[key]
			if field.scores[plan.Func] == strong && !field.optional {
				t.Kind = plan.Stub
			}
			optional := field.optional || optionsName.MatchString(name)
			t.Fields = append(t.Fields, plan.Param{Name: key, Type: field.guess(key, depth+1), Optional: optional, Default: field.fallback})
		}
	}
	return t
}

// nullable is guess for a value that cannot be left out, such as a reply.
func (e *evidence) nullable(name string, depth int) *plan.Type {
	t := e.guess(name, depth)
	if e.optional && e.scores[plan.Record] > 0 {
		t = &plan.Type{Kind: plan.Union, Guessed: true, Options: append(slices.Clone(catalog.Alternatives(t)), kind(plan.Null))}
	}
	return t
}
