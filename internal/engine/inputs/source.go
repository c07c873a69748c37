// Package inputs makes, varies and simplifies the values and plans that the
// search tries. It runs nothing, and its choices depend on its seed alone.
package inputs

import (
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Library is what has been learned about a unit, for all its targets to share.
type Library struct {
	unit *plan.Unit
	// accepted holds argument lists that a callable took without error, the
	// most typical first.
	accepted map[string][][]plan.Value
	// setups holds plans that end in a method call, by the receiver's type name.
	setups map[string][]plan.Plan
	// named holds the values that examples give to a parameter, by its name.
	named map[string][]plan.Value
	// lexicon holds those that the rest of the project gives to it.
	lexicon map[string][]plan.Value
	// results are values that targets returned, to be fed back as inputs.
	results dictionary
	// familiar holds the strings and words that a reader of the project knows.
	familiar map[string]bool
	// keywords holds those of the words that only the code has.
	keywords map[string]bool
	// vocabulary holds, for each scope, the values that its text suggests.
	vocabulary [][]plan.Value
	patterns   map[string]*syntax.Regexp
	// largest is the greatest size of a number that the project states.
	largest float64
	// nonFinite says that the code asks whether a number is finite.
	nonFinite bool
}

// NewLibrary returns a library that knows the unit's constants and docs.
func NewLibrary(unit *plan.Unit) *Library {
	l := &Library{
		unit:     unit,
		accepted: map[string][][]plan.Value{},
		setups:   map[string][]plan.Plan{},
		named:    map[string][]plan.Value{},
		lexicon:  map[string][]plan.Value{},
		familiar: map[string]bool{},
		patterns: map[string]*syntax.Regexp{},
	}
	for _, text := range stockStrings() {
		l.know(plan.Str(text))
	}
	stock := maps.Clone(l.familiar)
	for _, c := range unit.Constants {
		c.Walk(l.know)
	}
	for _, scope := range unit.Scopes {
		l.vocabulary = append(l.vocabulary, slices.Concat(scope.Constants, docSamples(scope.Doc)))
	}
	for _, probe := range unit.Probes {
		l.nonFinite = l.nonFinite || unit.Local(probe.Scope) && NonFinite.MatchString(probe.Condition)
		if probe.Holds && probe.Scope >= 0 && probe.Scope < len(unit.Scopes) {
			l.vocabulary[probe.Scope] = append(l.vocabulary[probe.Scope], memberNames(probe.Condition)...)
		}
	}
	for _, values := range l.vocabulary {
		plan.Value{Items: values}.Walk(l.know)
	}
	l.keywords = maps.Clone(l.familiar)
	maps.DeleteFunc(l.keywords, func(word string, _ bool) bool { return stock[word] || strings.ContainsFunc(word, unicode.IsDigit) })
	return l
}

func (l *Library) know(v plan.Value) {
	if v.Kind != plan.String && v.Kind != plan.Bytes && v.Kind != plan.Int && v.Kind != plan.Float {
		return
	}
	if n, ok := v.Numeric(); ok && !math.IsNaN(n) {
		l.largest = max(l.largest, math.Abs(n))
	}
	l.familiar[v.Text] = true
	for _, run := range splitRuns(v.Text) {
		l.familiar[run] = true
	}
}

// Source makes the inputs for one target.
type Source struct {
	*Library
	symbol string
	// params names the target's own parameters.
	params []string
	// isAboutPeople says that those, or its own name, speak of people.
	isAboutPeople bool
	rng           *rand.Rand
	// dict holds the constants in the target's reach and the operands seen.
	dict    dictionary
	scopes  map[int]bool
	samples map[sampleKey][]plan.Value
	// paths holds the names of the String parameters that the code uses as paths.
	paths         map[string]bool
	optionalPaths map[*plan.Type]*plan.Type
	// avoided holds the IDs of the makers that are not to be used.
	avoided []string
	// usual holds the values of the happy path, once that is settled.
	usual map[address][]plan.Value
}

// Source returns a source whose choices follow from the seed and the name.
func (l *Library) Source(seed int64, name string) *Source {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name))
	var params []string
	words := Words(name)
	for _, t := range l.unit.Targets {
		if t.Symbol == name && t.Callable != nil {
			for _, param := range t.Callable.Params {
				params = append(params, param.Name, Singular(param.Name))
				words = append(words, Words(param.Name)...)
			}
		}
	}
	return &Source{
		params:        params,
		isAboutPeople: slices.ContainsFunc(words, func(word string) bool { return slices.Contains(people, Singular(word)) }),
		Library:       l,
		symbol:        name,
		rng:           rand.New(rand.NewPCG(uint64(seed), h.Sum64())),
		scopes:        map[int]bool{},
		samples:       map[sampleKey][]plan.Value{},
		paths:         map[string]bool{},
		optionalPaths: map[*plan.Type]*plan.Type{},
	}
}

// Avoid sets the makers that new values must do without.
func (s *Source) Avoid(makers []string) { s.avoided = makers }

// Intn returns a random number below n.
func (s *Source) Intn(n int) int { return s.rng.IntN(n) }

func (s *Source) within(span limits.Span) int { return span.Least + s.Intn(span.Most-span.Least+1) }

func (s *Source) chance(percent int) bool { return s.rng.IntN(100) < percent }

func pick[T any](s *Source, from []T) T { return from[s.rng.IntN(len(from))] }

// Reach adds the constants and doc samples of a scope to the dictionary.
func (s *Source) Reach(scope int) {
	if scope < 0 || scope >= len(s.unit.Scopes) || s.scopes[scope] {
		return
	}
	s.scopes[scope] = true
	for _, v := range s.vocabulary[scope] {
		s.dict.add(v)
	}
}

// Setups returns the number of known ways to prepare a method's receiver.
func (l *Library) Setups(c *plan.Callable) int {
	if c.Receiver == nil {
		return 0
	}
	return len(l.setups[c.Receiver.Name])
}

// LearnExample notes the arguments of a call that the project itself makes.
func (s *Source) LearnExample(p plan.Plan) { s.learn(s.Slots(p)) }

// LearnPrecedent notes the texts that a call in the project's tests passes. It takes only those that were
// committed, so that the tests of one run do not change the choices of the next.
func (s *Source) LearnPrecedent(p plan.Plan) {
	p, ok := s.Adopt(p)
	if !ok || s.unit.Lexicon == nil {
		return
	}
	s.learn(slices.DeleteFunc(s.Slots(p), func(slot Slot) bool {
		isFresh := len(s.named[slot.Name]) < limits.LexiconValues
		return !isFresh || slot.Value.Kind != plan.String || len(slot.Value.Text) > limits.Token || !s.unit.Lexicon.InTests(slot.Value.Text)
	}))
}

// IsPrecedent reports whether a call has texts, and the tests that were last committed spell out each of them.
func (s *Source) IsPrecedent(p plan.Plan) bool {
	return s.unit.Lexicon != nil && p.Any(func(v plan.Value) bool { return v.Kind == plan.String && v.Text != "" }) &&
		!p.Any(func(v plan.Value) bool {
			return v.Kind == plan.String && v.Text != "" && !s.unit.Lexicon.InTests(v.Text)
		})
}

func (s *Source) learn(slots []Slot) {
	for _, slot := range slots {
		v := slot.Value
		s.know(v)
		if !isScalar(v) || Edge(v) != "" || len(s.named[slot.Name]) >= limits.NamedValues {
			continue
		}
		if !slices.ContainsFunc(s.named[slot.Name], func(old plan.Value) bool { return Same(old, v) }) {
			s.named[slot.Name] = append(s.named[slot.Name], v)
		}
	}
	clear(s.samples)
}

// LearnSuccess notes a plan whose focus returned result without error. A
// typical one becomes the default way to make that call.
func (l *Library) LearnSuccess(p plan.Plan, result *plan.Value, typical bool) {
	step := p.Steps[p.Focus]
	if typical {
		l.accepted[step.Call] = slices.Insert(l.accepted[step.Call], 0, step.Args)
	} else {
		l.accepted[step.Call] = append(l.accepted[step.Call], step.Args)
	}
	if c := l.unit.Callables[step.Call]; c != nil && c.Receiver != nil && !c.Reads && len(p.Steps) < limits.Steps {
		p.Steps = p.Steps[:p.Focus+1]
		l.setups[c.Receiver.Name] = append(l.setups[c.Receiver.Name], p)
	}
	if result != nil {
		l.results.add(*result)
	}
}

// AsPath returns the slot's plan with a Path in the slot, and makes every String
// slot of that name a Path from now on. It fails if the language has no paths.
func (s *Source) AsPath(slot Slot) (plan.Plan, bool) {
	if s.unit.PathType == nil {
		return plan.Plan{}, false
	}
	s.paths[slot.Name] = true
	return slot.set(s.path(s.unit.PathType, slot.place())), true
}

// AsText returns the slot's plan with a plain text in the slot, if AsPath put a Path there.
func (s *Source) AsText(slot Slot) (plan.Plan, bool) {
	if slot.Value.Kind != plan.Path || !s.paths[slot.Name] {
		return plan.Plan{}, false
	}
	text, ok := s.value(stringType, slot.place())
	return slot.set(text), ok
}

// ForgetPath undoes what AsPath noted of a slot's name.
func (s *Source) ForgetPath(slot Slot) { delete(s.paths, slot.Name) }
