package inputs

import (
	"regexp"
	"testing"

	"assay/internal/engine/plan"
)

func TestStringsMatchTheirPatterns(t *testing.T) {
	s := NewLibrary(&plan.Unit{}).Source(1, "")
	for foreign, native := range map[string]string{
		`^v?(?<major>\d+)\.(?:x|\d{1,256})$`: `^v?\d+\.(x|\d+)$`,
		`(?x) [a-f]++ \s* = \d  # a comment`: `^[a-f]+\s*=\d$`,
		`^(?!0)[\u00e0-\u00e9]{,2}z\Z`:       `^[à-é]{0,2}z$`,
		`(['"])[^]]\1`:                       ``,
	} {
		for range 30 {
			text, ok := s.matching(plan.Value{Kind: plan.Regex, Text: foreign})
			if !ok || !regexp.MustCompile(native).MatchString(text) {
				t.Fatalf("%s gave %q (%v)", foreign, text, ok)
			}
		}
	}
}

func FuzzPatternsNeverPanic(f *testing.F) {
	for _, seed := range []string{`(?=a`, `[`, `\`, `(?P<a>x){2,}+`, `(?x)#`, `[^]`, `\u{110000}`, "(?=\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		NewLibrary(&plan.Unit{}).Source(1, "").matching(plan.Value{Kind: plan.Regex, Text: text})
	})
}

// stack is a unit with a cyclic record, a bounded number and an instance.
func stack() (*plan.Unit, *plan.Callable) {
	small := &plan.Type{Kind: plan.Int, Name: "uint8", Range: &plan.Range{Max: 255}}
	tree := &plan.Type{Kind: plan.Record, Name: "Tree"}
	tree.Fields = []plan.Param{
		{Name: "tags", Type: &plan.Type{Kind: plan.Map, Key: small, Elem: stringType}},
		{Name: "next", Type: &plan.Type{Kind: plan.Union, Options: []*plan.Type{tree, {Kind: plan.Null}}}},
	}
	instance, handle := &plan.Type{Kind: plan.Instance, Name: "Stack"}, &plan.Type{Kind: plan.Instance, Name: "Handle"}
	maker := &plan.Callable{ID: "new", Form: plan.Constructor, Result: instance, Params: []plan.Param{{Name: "size", Type: small, Optional: true}}}
	push := &plan.Callable{ID: "push", Form: plan.Method, Receiver: instance, Result: handle, Params: []plan.Param{{Name: "tree", Type: tree}}}
	drop := &plan.Callable{ID: "drop", Form: plan.Method, Receiver: instance, Params: []plan.Param{{Name: "handle", Type: handle}}}
	size := &plan.Callable{ID: "size", Form: plan.Getter, Receiver: instance, Result: small, Reads: true}
	instance.Makers, instance.Methods, handle.Makers = []*plan.Callable{maker}, []*plan.Callable{push, drop, size}, []*plan.Callable{push}
	return &plan.Unit{Callables: map[string]*plan.Callable{"new": maker, "push": push, "drop": drop, "size": size}}, drop
}

func TestEveryVariationAndSimplificationIsWellFormed(t *testing.T) {
	unit, drop := stack()
	s := NewLibrary(unit).Source(1, "drop")
	p, blocker := s.Plain(drop)
	if blocker != nil {
		t.Fatalf("no value for %s", blocker.Name)
	}
	for i := range 400 {
		plans := []plan.Plan{}
		if next, ok := s.Vary(p, p); ok {
			p, plans = next, append(plans, next)
		}
		if i%100 == 0 {
			plans = append(append(plans, s.Simpler(p, p)...), s.Sweep(p)...)
			p, _ = s.Random(drop)
		}
		for _, q := range plans {
			if q, ok := s.Tidy(q); ok {
				checkWellFormed(t, s, q)
			}
		}
	}
}

func checkWellFormed(t *testing.T, s *Source, p plan.Plan) {
	t.Helper()
	if p.Steps[p.Focus].Call != "drop" {
		t.Fatalf("the focus moved: %+v", p)
	}
	for i, step := range p.Steps {
		if r := step.Receiver; r != nil && (r.Index() >= i || s.typeAt(p, r.Index()).Name != "Stack") {
			t.Fatalf("step %d has a wrong receiver: %+v", i, p)
		}
	}
	for _, slot := range s.Slots(p) {
		v := slot.Value
		if _, fits := s.fitParam(v, slot.Param, false); !fits || v.Kind == plan.Map && len(distinct(v.Items, 2)) != len(v.Items) {
			t.Fatalf("%s holds %+v", slot.Path, v)
		}
		if v.Kind == plan.Var && (v.Index() >= slot.Step || s.typeAt(p, v.Index()) != slot.Type) {
			t.Fatalf("%s refers to a wrong step: %+v", slot.Path, p)
		}
	}
}

func TestRealisticValuesAreTheCheapest(t *testing.T) {
	f := &plan.Callable{ID: "f", Params: []plan.Param{{Name: "userEmail", Type: stringType}}}
	s := NewLibrary(&plan.Unit{Callables: map[string]*plan.Callable{"f": f}}).Source(1, "f")
	p, _ := s.Plain(f)
	if got := p.Steps[0].Args[0].Text; got != "ada@example.test" {
		t.Fatalf("the plain email is %q", got)
	}
	last := s.Cost(p)
	for _, text := range []string{"grace@example.test", "", "hello", "a b", "yt=dE323s\x01"} {
		q, _ := s.With(s.Slots(p)[0], plan.Str(text))
		cost := s.Cost(q)
		if cost <= last {
			t.Errorf("%q costs %.2f, no more than the one before, %.2f", text, cost, last)
		}
		last = cost
	}
}

func TestAFakeThatReturnsItsOwnTypeEnds(t *testing.T) {
	for _, guessed := range []bool{false, true} {
		node := &plan.Type{Kind: plan.Stub}
		result := &plan.Type{Kind: plan.Union, Options: []*plan.Type{node}}
		node.Fields = []plan.Param{{Name: "parent", Type: &plan.Type{Kind: plan.Func, Elem: result, Guessed: guessed}}}
		if v, ok := NewLibrary(&plan.Unit{}).Source(1, "").value(node, place{}); !ok || !v.Fields[0].Value.Has(plan.Stub) {
			t.Errorf("guessed %t: got %v, want a fake whose reply is another", guessed, v)
		}
	}
}

func TestManyOddValuesAreResetAtOnce(t *testing.T) {
	record, odd := &plan.Type{Kind: plan.Record}, plan.Value{Kind: plan.Record}
	for _, name := range []string{"id", "title", "owner", "email", "city"} {
		record.Fields = append(record.Fields, plan.Param{Name: name, Type: stringType})
		odd.Fields = append(odd.Fields, plan.Field{Name: name, Value: plan.Value{Kind: plan.String, Text: "q#z", Type: stringType}})
	}
	odd.Type = record
	call := &plan.Callable{ID: "f", Params: []plan.Param{{Name: "row", Type: record}}}
	s := NewLibrary(&plan.Unit{Callables: map[string]*plan.Callable{"f": call}}).Source(1, "f")
	p := plan.Plan{Steps: []plan.Step{{Call: "f", Args: []plan.Value{odd}}}}
	before := Key(p)
	plain, _ := s.Plain(call)
	if plans := s.resets(p, s.Slots(p)); len(plans) == 0 || Key(plans[0]) != Key(plain) || Key(p) != before {
		t.Errorf("got %v, want the plain call first and the plan itself untouched", plans)
	}
}
