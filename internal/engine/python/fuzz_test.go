package python

import (
	"path/filepath"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	printer "assay/internal/engine/python/print"
	"assay/internal/engine/python/types"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

// boxReport is a worker's account of a module with a class, a record, a fixture and a variadic function.
const boxReport = `{
	"types": [
		{"kind": "int"},
		{"kind": "instance", "name": "Box", "makers": ["Box"], "methods": ["Box.put", "Box.things", "Box.size", "Box.size=", "Box.__add__", "Box.__getitem__"]},
		{"kind": "list", "elem": 1}, {"kind": "map", "key": 1, "elem": 1},
		{"kind": "record", "name": "Point", "fields": [{"name": "x", "type": 1}]}
	],
	"callables": [
		{"id": "Box", "name": "Box", "form": "constructor", "result": 2},
		{"id": "Point", "name": "Point", "form": "constructor", "result": 5, "params": [{"name": "x", "type": 1}]},
		{"id": "$fixture:box", "name": "box", "form": "function", "result": 2, "fixture": true},
		{"id": "Box.put", "name": "put", "form": "method", "receiver": 2, "params": [{"name": "thing", "type": 1}], "positional": 1},
		{"id": "Box.things", "name": "things", "form": "method", "receiver": 2, "reads": true},
		{"id": "Box.size", "name": "size", "form": "getter", "receiver": 2, "reads": true},
		{"id": "Box.size=", "name": "size", "form": "setter", "receiver": 2, "params": [{"name": "size", "type": 1}], "positional": 1},
		{"id": "Box.__add__", "name": "__add__", "form": "method", "receiver": 2, "result": 2, "operator": "{0} + {1}", "params": [{"name": "other", "type": 2}]},
		{"id": "Box.__getitem__", "name": "__getitem__", "form": "method", "receiver": 2, "operator": "{0}[{1}]", "params": [{"name": "key", "type": 1}]},
		{"id": "total", "name": "total", "form": "function", "positional": 1, "params": [
			{"name": "first", "type": 1}, {"name": "rest", "type": 3, "variadic": true}, {"name": "options", "type": 4, "variadic": true}
		]}
	],
	"targets": [{"symbol": "total", "callable": "total"}, {"symbol": "Box.put", "callable": "Box.put"}],
	"globals": ["Box", "Point", "total"]
}`

func boxModule(t testing.TB) *module {
	t.Helper()
	dir := testkit.Project(t, "pytest", map[string]string{"box.py": ""})
	path := filepath.Join(dir, "box.py")
	p, err := project.Find(path, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := &module{Module: &printer.Module{Module: &types.Module{Src: lang.Source{Path: path, Project: p, TestPath: filepath.Join(dir, "test_box.py")}, Name: "box"}}}
	if _, err := m.Describe([]byte(boxReport)); err != nil {
		t.Fatal(err)
	}
	return m
}

// checkPlan fails for a plan that refers to something that it lacks, on which the engine would crash.
func checkPlan(t *testing.T, m *module, p plan.Plan) {
	t.Helper()
	if p.Focus >= len(p.Steps) {
		t.Fatalf("the focus is no step: %+v", p)
	}
	for i, step := range p.Steps {
		if c := m.Unit.Callables[step.Call]; c == nil || len(step.Args) != len(c.Params) {
			t.Fatalf("step %d does not fit its callable: %+v", i, p)
		}
		plan.Plan{Steps: []plan.Step{step}}.Walk(func(v plan.Value) {
			if v.Kind == plan.Var && v.Index() >= i {
				t.Fatalf("step %d uses a later result: %+v", i, p)
			}
		})
	}
}

// readAsTests reads a text as an existing test file, and adds a test to it.
func readAsTests(t *testing.T, m *module, text string) {
	t.Helper()
	file := lang.TestFile{Path: m.Src.TestPath, Text: text}
	for _, call := range m.Tested(file) {
		checkPlan(t, m, call.Plan)
	}
	step := plan.Step{Call: "total", Args: []plan.Value{plan.Integer(1), {Kind: plan.List}, {Kind: plan.Map}}}
	c := &plan.Case{
		Plan: plan.Plan{Steps: []plan.Step{step}}, Outcome: "returns 1", Condition: "for 1",
		Checks: []plan.Check{{Kind: plan.Returns, Want: plan.Integer(1)}},
	}
	printed, err := m.Print(file, plan.Suite{Groups: []plan.Group{{Target: m.Unit.Targets[0], Cases: []*plan.Case{c}}}})
	if err != nil {
		return
	}
	for _, insert := range printed.Inserts {
		if insert.Offset < 0 || insert.Offset > len(text) {
			t.Fatalf("an insert lies outside the file: %+v", insert)
		}
	}
}

// readAsSource reads a text for its calls and doctests, and as a call that a user typed.
func readAsSource(t *testing.T, m *module, text string) {
	t.Helper()
	for _, example := range append(m.CallsIn(text, m.Src.Path), m.Doctest(text)...) {
		checkPlan(t, m, example.Plan)
	}
	if p, err := m.ParseCall(text); err == nil {
		checkPlan(t, m, p)
		m.CallText(p)
	}
	if v, err := m.ParseValue(text); err == nil {
		m.Literal(v)
	}
}

func FuzzExistingTests(f *testing.F) {
	for _, seed := range []string{
		"def test_a(box):\n    assert list(box.things()) == []\n",
		"def test_a():\n    x = [1]\n    x = [x, x]\n    assert total(x) == x\n",
		"import pytest\nfrom box import Box, total as t\n\n@pytest.mark.parametrize(('a', 'b'), [(1, [a]), pytest.param(2, 3, id='x')])\n" +
			"def test_a(a, b):\n    assert t(a, *b, k=2, **{'z': -1.5}) == pytest.approx(2 ** 8, rel=1e-6)\n",
		"class TestBox:\n    def test_a(self):\n        b = Box()\n        b.size = 3\n        b.put(Point(x=1))\n        self.assertEqual((b + b)[0], b'\\x00')\n" +
			"        with pytest.raises(ValueError):\n            b.put('a' \"b\")\n\nif __name__ == '__main__':\n    main()\n",
		"'''Doc.'''\nfrom . import (a,\n  b)\n@pytest.fixture\ndef n():\n    return {1: (2,)}\nasync def test_a(n):\n    assert isinstance(await total(n), int)\n",
	} {
		f.Add(seed)
	}
	m := boxModule(f)
	f.Fuzz(func(t *testing.T, text string) { readAsTests(t, m, text) })
}

func FuzzSource(f *testing.F) {
	for _, seed := range []string{
		">>> from box import *\n>>> b = Box()\n>>> b.put(1)\n>>> print(b.size)\n1\n>>> total(1,\n... 2)\n[3, {'a': None}]\n",
		"b = Box(); b.size = 0x1_f; (b + box)[-1]",
		"total(float('nan'), r'\\N{DASH}\\u00e9', set(), k=Point(1), **{'a': -math.inf})",
		"x = (1,); x = (x, x); total(x)",
		"{'a': [1e400, 2 * 3, b'\\377', frozenset({1})]}",
	} {
		f.Add(seed)
	}
	m := boxModule(f)
	f.Fuzz(func(t *testing.T, text string) { readAsSource(t, m, text) })
}
