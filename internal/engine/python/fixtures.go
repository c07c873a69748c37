package python

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

// fewestSharing is the number of tests at which a mock or a receiver becomes a fixture.
const fewestSharing = 3

// fixture returns the argument for one of the suite's fixtures. A test that
// needs two such values gets the second as a literal, as pytest would share one.
func (w *writer) fixture(key string) expr {
	def := w.fixtures[slices.IndexFunc(w.fixtures, func(f plan.FixtureDef) bool { return f.Name == key })]
	if w.file == nil || !w.isData(def.Value) {
		return w.value(def.Value, key)
	}
	if w.shared[key] == "" {
		w.shared[key] = w.defineFixture(def.Name, def.Purpose, nil, w.newWriter(&plan.Case{}).value(def.Value, def.Name))
	}
	if slices.Contains(w.needs, w.shared[key]) {
		return w.value(def.Value, key)
	}
	return atom(w.need(w.shared[key]))
}

// defineFixture returns the name of a fixture for a value, which it adds unless the file has one just like it.
func (p *printer) defineFixture(hint, purpose string, needs []string, value expr) string {
	body := strings.Join(p.form.lines(1, after("return ", value), ""), "\n")
	isSame := func(name string) bool {
		existing := p.file.functions[name].Text()
		return strings.HasSuffix(existing, body) && strings.Contains(existing, "fixture")
	}
	base := snake(hint)
	if !isSame(base) && (!p.free(base) || !isIdentifier(base)) {
		base = "sample_" + base
	}
	name := numbered(base, "_", func(name string) bool {
		// Any word of the file may be a fixture from a conftest, which this one would hide.
		return !isSame(name) && (!p.free(name) || p.file.words[name] || p.m.unit.Callables["fixture:"+name] != nil)
	})
	if p.file.functions[name] == nil {
		docstring := p.form.indent + `"""` + strings.NewReplacer(`\`, `\\`, `"`, "'").Replace(purpose) + `"""`
		text := p.definition(name, nil, &writer{needs: needs, lines: []string{docstring, body}})
		p.support = append(p.support, "@"+p.module("pytest")+".fixture\n"+text)
	}
	p.file.defined[name] = true
	return name
}

// mockKey identifies a stub that starts as a bare Mock of a class, or returns "".
func mockKey(v plan.Value, name string) string {
	if v.Kind != plan.Stub || v.Name == "" || slices.ContainsFunc(v.Fields, func(f plan.Field) bool { return f.Value.Kind != plan.Func }) {
		return ""
	}
	return "mock " + name + " " + v.Name
}

// receiverKey identifies a first step that only stores such mocks and plain values in a new object, or returns "".
func receiverKey(m *module, c *plan.Case, i int) string {
	step := c.Plan.Steps[i]
	maker := m.unit.Callables[step.Call]
	if i > 0 || c.Plan.Focus == 0 || maker == nil || maker.Form != plan.Constructor || !spellingOf(maker).Pure {
		return ""
	}
	key, mocks := "new "+maker.ID, 0
	for j, arg := range step.Args {
		if mock := mockKey(arg, maker.Params[j].Name); mock != "" {
			key, mocks = key+", "+mock, mocks+1
		} else if arg.Has(plan.Var, plan.Func, plan.Stub, plan.Path, plan.Fixture, plan.Make) || maker.Params[j].Variadic || c.Served {
			return ""
		} else {
			key += ", " + string(arg.Kind) + m.Literal(arg)
		}
	}
	if mocks == 0 {
		return ""
	}
	return key
}

func countRepeats(m *module, suite plan.Suite) map[string]int {
	counts := map[string]int{}
	for _, group := range suite.Groups {
		for _, c := range group.Cases {
			counts[receiverKey(m, c, 0)]++
			for _, step := range c.Plan.Steps {
				if callable := m.unit.Callables[step.Call]; callable != nil {
					for j, arg := range step.Args {
						counts[mockKey(arg, callable.Params[j].Name)]++
					}
				}
			}
		}
	}
	delete(counts, "")
	return counts
}

// sharedMock returns the fixture for a stub, or "" if the test must make its own.
func (w *writer) sharedMock(v plan.Value, name string) string {
	key := mockKey(v, name)
	if w.repeated[key] < fewestSharing || slices.Contains(w.needs, w.shared[key]) {
		return ""
	}
	if w.shared[key] == "" {
		purpose := fmt.Sprintf("A fresh stand-in for %s in each test.", lastPart(v.Name))
		w.shared[key] = w.defineFixture(name, purpose, nil, call(w.ref("unittest.mock:Mock"), atom("spec="+w.ref(v.Name))))
	}
	return w.need(w.shared[key])
}

// sharedReceiver sets up the mocks that a receiver holds, and returns its fixture.
func (w *writer) sharedReceiver(key string, maker *plan.Callable, args []plan.Value) expr {
	var mocks []string
	value := w.function(maker, args, func(v plan.Value, name string) expr {
		e := w.value(v, name)
		if v.Kind == plan.Stub {
			mocks = append(mocks, e.head)
		}
		return e
	})
	if w.shared[key] == "" {
		purpose := fmt.Sprintf("A fresh %s on top of the test's own mocks.", maker.Name)
		w.shared[key] = w.defineFixture(maker.Name, purpose, mocks, value)
	}
	return atom(w.need(w.shared[key]))
}

// dropUnusedMocks takes the mocks that only the receiver needs out of the test's signature.
func (w *writer) dropUnusedMocks() {
	body := strings.Join(w.lines, "\n")
	for key, name := range w.shared {
		if strings.HasPrefix(key, "mock ") && slices.Contains(w.needs, name) && !regexp.MustCompile(`(^|[^\w."'])`+name+`\b`).MatchString(body) {
			w.needs = slices.DeleteFunc(w.needs, func(need string) bool { return need == name })
		}
	}
}
