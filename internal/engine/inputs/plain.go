package inputs

import (
	"slices"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// place is where a value is to go.
type place struct {
	name  string
	nth   int
	depth int
	// calls counts the fakes whose replies the value lies in.
	calls int
	// wild asks for a random value in place of the plainest.
	wild bool
}

func (at place) inside(name string, nth int) place {
	return place{name: name, nth: at.nth + nth, depth: at.depth + 1, calls: at.calls, wild: at.wild}
}

func (slot Slot) place() place {
	// As in reply, neither a method nor its answer adds depth.
	return place{name: slot.Name, nth: slot.nth, depth: max(slot.Depth-2*slot.calls, min(slot.Depth, 1)), calls: slot.calls}
}

type sampleKey struct {
	name string
	t    *plan.Type
}

// samplesFor returns the typed scalars that suit a name and a type, best first.
func (s *Source) samplesFor(name string, t *plan.Type) []plan.Value {
	key := sampleKey{name, t}
	if cached, ok := s.samples[key]; ok {
		return cached
	}
	s.samples[key] = nil
	var samples []plan.Value
	for _, v := range s.rawSamples(name, t) {
		fitted, ok := s.fit(v, t, false)
		if ok && !slices.ContainsFunc(samples, func(old plan.Value) bool { return Same(old, fitted) }) {
			samples = append(samples, fitted)
		}
	}
	s.samples[key] = samples
	return samples
}

// Shown returns the values that the project itself gives to a name.
func (l *Library) Shown(name string) []plan.Value {
	values, known := l.lexicon[name]
	if !known {
		values = l.lookUp(name)
		l.lexicon[name] = values
	}
	return slices.Concat(l.named[name], values)
}

func (l *Library) lookUp(name string) []plan.Value {
	h := hintFor(name)
	if l.unit.Lexicon == nil || slices.Contains(formal, h) || IsVague(name) {
		return nil
	}
	near, far := l.unit.Lexicon.Values(name)
	if hintByWord[Singular(strings.Join(Words(name), ""))] != nil {
		// So common a name means something else in each file.
		return near
	}
	return append(near, far...)
}

// fitting returns the texts that suit a name, before those that suit any.
func (s *Source) fitting(name string) []string {
	h, own := hintFor(name), placeholders(name)
	if h == hintFor("name") && s.isAboutPeople {
		h = hintFor("person")
	}
	if h.strings != nil && h != hintFor("text") {
		return h.strings
	}
	if h.strings == nil && own != nil {
		return own
	}
	if !slices.Contains(s.params, name) {
		if h.strings == nil {
			return []string{"test-value", "other-value"}
		}
		return h.strings
	}
	// For isEmail(s), the function's name says what the parameter's does not.
	return slices.Concat(hintFor(lastWord(s.symbol)).strings, h.strings)
}

func (s *Source) rawSamples(name string, t *plan.Type) []plan.Value {
	raw, h := slices.Concat(t.Samples, s.Shown(name)), hintFor(name)
	texts := func(kind plan.Kind, texts ...string) {
		for _, text := range texts {
			raw = append(raw, plan.Value{Kind: kind, Text: text})
		}
	}
	switch t.Kind {
	case plan.Bool:
		texts(plan.Bool, "true", "false")
	case plan.String, plan.Bytes:
		texts(plan.String, slices.Concat(s.fitting(name), generalStrings)...)
		if t.Range != nil {
			texts(plan.String, resizeText("abc", int(min(t.Range.Min, limits.Length))))
		}
	case plan.Int, plan.Float:
		numbers := slices.Concat(h.numbers, generalNumbers, []float64{0})
		if t.Char {
			numbers = []float64{'a', 'b', 'Z', '7', ' ', ',', '\t', '\n', 'é'}
		}
		if t.Range != nil {
			numbers = append(numbers, max(t.Range.Min, min(t.Range.Max, 0)))
		}
		for _, n := range numbers {
			raw = append(raw, plan.Number(n))
		}
	case plan.Time:
		texts(plan.Time, stockTimes...)
	case plan.Regex:
		texts(plan.Regex, stockPatterns...)
	case plan.Error:
		texts(plan.Error, "boom", "not found")
	}
	return raw
}

// valueFor returns a value for a parameter, which is Omit for a plain optional one.
func (s *Source) valueFor(param plan.Param, at place) (plan.Value, bool) {
	omit := plan.Value{Kind: plan.Omit}
	if param.Optional && !param.Variadic && (!at.wild || at.depth >= limits.Depth || s.chance(limits.OmitChance)) {
		return omit, true
	}
	v, ok := s.value(s.typeOf(param), at)
	if !ok && param.Optional {
		return omit, true
	}
	return v, ok
}

// Usual returns the plain value of the nth of some parameters that are alike, even if it may be left out.
func (s *Source) Usual(param plan.Param, nth int) (plan.Value, bool) {
	return s.value(s.typeOf(param), place{name: param.Name, nth: nth})
}

// value returns a value of a type. It fails for a type that has none in reach.
func (s *Source) value(t *plan.Type, at place) (plan.Value, bool) {
	if t == nil {
		t = anyType
	}
	if at.depth > limits.HardDepth {
		return plan.Value{}, false
	}
	if t.Closed || len(t.Samples) > 0 && (!at.wild || s.chance(limits.TypeSampleChance)) {
		if v, ok := s.sample(t, at); ok || t.Closed {
			return v, ok
		}
	}
	switch t.Kind {
	case plan.Any:
		return s.anyValue(at)
	case plan.Union:
		return s.oneOf(t.Options, at)
	case plan.Literal:
		return s.fit(*t.Value, t, false)
	case plan.Null, plan.Undefined:
		return plan.Value{Kind: t.Kind, Name: t.Name, Type: t}, true
	case plan.List, plan.Set, plan.Map, plan.Tuple:
		return s.collection(t, at)
	case plan.Record, plan.Stub:
		return s.record(t, at)
	case plan.Instance:
		return s.instance(t, at)
	case plan.Func:
		return s.fake(t, at)
	case plan.Path:
		return s.path(t, at), true
	}
	if at.wild {
		if v, ok := s.fit(s.randomScalar(t, at), t, false); ok {
			return v, true
		}
	}
	return s.sample(t, at)
}

func (s *Source) sample(t *plan.Type, at place) (plan.Value, bool) {
	samples := s.samplesFor(at.name, t)
	switch {
	case len(samples) == 0:
		return plan.Value{}, false
	case at.wild:
		return pick(s, samples), true
	}
	return samples[plainIndex(at.name, t, at.nth)%len(samples)], true
}

// plainIndex says which sample is the plain one for the nth of some neighbours.
// Text repeats what its name suggests, rather than going on to what suits no name.
func plainIndex(name string, t *plan.Type, nth int) int {
	if h := hintFor(name); t.Kind == plan.String && len(h.strings) > 0 {
		return nth % (len(t.Samples) + len(h.strings))
	}
	return nth
}

func (s *Source) anyValue(at place) (plan.Value, bool) {
	options := s.unit.AnyTypes
	if named := s.Shown(at.name); len(named) > 0 && (!at.wild || s.chance(limits.ExampleChance)) {
		return s.fit(named[at.nth%len(named)], anyType, false)
	}
	if words := Words(at.name); len(words) > 1 && slices.Contains(questions, words[0]) && !at.wild {
		options = options[max(slices.IndexFunc(options, func(t *plan.Type) bool { return t.Kind == plan.Bool }), 0):]
	} else if h := hintFor(at.name); h != noHint && !at.wild {
		// The name says whether a string or a number is the likelier.
		wantsText := len(h.numbers) == 0
		first := slices.IndexFunc(options, func(t *plan.Type) bool {
			return wantsText && t.Kind == plan.String || !wantsText && (t.Kind == plan.Int || t.Kind == plan.Float)
		})
		options = options[max(first, 0):]
	}
	if len(options) == 0 {
		options = []*plan.Type{stringType}
	}
	return s.oneOf(options, at)
}

func (s *Source) oneOf(options []*plan.Type, at place) (plan.Value, bool) {
	options = slices.Clone(options)
	// Near the top, null is the last resort. Deep down, it ends a cycle.
	slices.SortStableFunc(options, func(a, b *plan.Type) int {
		if at.depth >= limits.LeafDepth {
			return boolInt(!isLeaf(a)) - boolInt(!isLeaf(b))
		}
		return boolInt(isNothing(a)) - boolInt(isNothing(b))
	})
	first := 0
	if at.wild && at.depth < limits.Depth && len(options) > 0 && s.chance(limits.OtherOptionChance) {
		first = s.Intn(len(options))
	}
	for i := range options {
		if v, ok := s.value(options[(first+i)%len(options)], at); ok {
			return v, true
		}
	}
	return plan.Value{}, false
}

func isNothing(t *plan.Type) bool {
	return t != nil && (t.Kind == plan.Null || t.Kind == plan.Undefined)
}

func isLeaf(t *plan.Type) bool {
	return t != nil && (t.Kind == plan.Literal || isScalar(plan.Value{Kind: t.Kind}))
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *Source) collection(t *plan.Type, at place) (plan.Value, bool) {
	v := plan.Value{Kind: t.Kind, Name: t.Name, Type: t}
	if t.Kind == plan.Tuple && (t.Options != nil || t.Elem == nil) {
		for i, option := range t.Options {
			item, ok := s.value(option, at.inside(at.name, i))
			if !ok {
				return v, false
			}
			v.Items = append(v.Items, item)
		}
		return v, true
	}
	least := 0
	if t.Range != nil {
		least = int(min(t.Range.Min, limits.Length))
	}
	for i := range s.sizeOf(t, at) {
		items, ok := s.element(t, at, i)
		if !ok {
			return v, i >= least
		}
		v.Items = append(v.Items, items...)
	}
	return v, true
}

func (s *Source) sizeOf(t *plan.Type, at place) int {
	size := limits.PlainItems
	switch {
	case at.depth >= limits.Depth-1:
		size = 0
	case at.wild:
		size = pick(s, limits.Sizes) >> (at.depth / 2)
	case at.depth > 0 || t.Kind == plan.Map:
		size = limits.NestedItems
	case isLeaf(t.Elem):
		size = limits.PlainScalars
	}
	if t.Range != nil {
		size = int(min(max(float64(size), t.Range.Min), t.Range.Max, limits.Length))
	}
	return size
}

// element returns the i-th element of a collection: a key and a value for a Map.
func (s *Source) element(t *plan.Type, at place, i int) ([]plan.Value, bool) {
	item, ok := s.value(t.Elem, at.inside(Singular(at.name), i))
	if t.Kind != plan.Map {
		return []plan.Value{item}, ok
	}
	key, keyOK := s.value(keyType(t), at.inside("key", i+at.depth))
	return []plan.Value{key, item}, ok && keyOK
}

func (s *Source) record(t *plan.Type, at place) (plan.Value, bool) {
	v := plan.Value{Kind: t.Kind, Name: t.Name, Type: t}
	// With every field optional, as in a Go struct, the plain value still has some.
	sparse := !at.wild && at.depth < limits.FilledDepth && !holdsOptions(at.name) &&
		!slices.ContainsFunc(t.Fields, func(f plan.Param) bool { return !f.Optional })
	for i, f := range t.Fields {
		if sparse && i < limits.FilledFields && f.Default == nil && f.Type != nil && f.Type.Kind != plan.Bool {
			f.Optional = !isLeaf(f.Type) && (f.Type.Kind != plan.List || at.depth > 0)
		}
		value, ok := s.valueFor(f, at.inside(f.Name, ordinal(t.Fields, i)))
		if !ok {
			return v, false
		}
		v.Fields = append(v.Fields, plan.Field{Name: f.Name, Value: value})
	}
	return v, true
}

// instance returns a Make, for which only makers without a receiver will do.
func (s *Source) instance(t *plan.Type, at place) (plan.Value, bool) {
	for _, maker := range s.makersInOrder(t, at.wild) {
		nests := slices.ContainsFunc(maker.Params, func(p plan.Param) bool { return p.Type == t && !p.Optional })
		if maker.Receiver != nil || at.depth > limits.Depth+1 || nests && (!at.wild || at.depth > limits.SelfNesting) {
			continue
		}
		if args, ok := s.argsFor(maker, at.inside(at.name, 0), s.valueFor); ok {
			return plan.Value{Kind: plan.Make, Name: maker.ID, Items: args, Type: t}, true
		}
	}
	return s.sample(t, at)
}

func (s *Source) makersInOrder(t *plan.Type, wild bool) []*plan.Callable {
	makers := slices.DeleteFunc(slices.Clone(t.Makers), func(m *plan.Callable) bool { return slices.Contains(s.avoided, m.ID) })
	// A maker that is known to work comes before one that is not.
	slices.SortStableFunc(makers, func(a, b *plan.Callable) int {
		return boolInt(len(s.accepted[a.ID]) == 0 && len(a.Params) > 0) - boolInt(len(s.accepted[b.ID]) == 0 && len(b.Params) > 0)
	})
	if wild && len(makers) > 1 && s.chance(limits.OtherMakerChance) {
		i := s.Intn(len(makers))
		makers[0], makers[i] = makers[i], makers[0]
	}
	return makers
}

// argsFor returns arguments for a call, mostly ones that it is known to accept.
func (s *Source) argsFor(c *plan.Callable, at place, valueFor func(plan.Param, place) (plan.Value, bool)) ([]plan.Value, bool) {
	var known []plan.Value
	if accepted := s.accepted[c.ID]; len(accepted) > 0 && !at.wild {
		known = accepted[at.nth%len(accepted)]
	} else if len(accepted) > 0 && s.chance(limits.AcceptedArgsChance) {
		known = pick(s, accepted)
	}
	args := make([]plan.Value, len(c.Params))
	for i, param := range c.Params {
		if i < len(known) && !known[i].Has(plan.Var) {
			args[i] = known[i]
			continue
		}
		var ok bool
		here := place{name: nameOf(c, param), nth: at.nth + ordinal(c.Params, i), depth: at.depth, calls: at.calls, wild: at.wild}
		if args[i], ok = valueFor(param, here); !ok {
			return nil, false
		}
	}
	return args, true
}
