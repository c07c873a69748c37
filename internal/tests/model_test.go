package tests

import (
	"maps"
	"slices"
	"testing"
)

func parse(t *testing.T, name, text string) *File {
	t.Helper()
	file, err := Parse(t.Context(), name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestImplies(t *testing.T) {
	script := func(claim string) Fact {
		return read(t, "a.test.js", "test('a', () => { expect(f(1))."+claim+" })")[0].Facts[0]
	}
	python := func(claim string) Fact { return read(t, "test_a.py", "def test_a(self):\n    "+claim+"\n")[0].Facts[0] }
	for _, c := range []struct {
		fact            func(string) Fact
		old             string
		implied, others []string
	}{
		{
			script, "toBeTruthy()",
			[]string{"toBeCloseTo(2.5)", "toBeCloseTo(-0.001, 5)", "to.be.closeTo(2, 1)", "toBe('a')", "toEqual([])", "toMatchObject({ a: 1 })"},
			[]string{
				"toBeCloseTo(0)", "toBeCloseTo(0.001)", "toBeCloseTo(2.5, -1)", "toBeCloseTo(2.5, digits)", "to.be.closeTo(2, 3)", "not.toBeCloseTo(2.5)",
				"toBe(0)", "toBe('')", "toBe(false)", "toBe(NaN)", "toBe()", "toBeNaN()", "toBeNull()", "toBeDefined()", "toMatchSnapshot()",
			},
		},
		{script, "toBeDefined()", []string{"toBeCloseTo(0)", "toBe(0)"}, []string{"toBe(undefined)", "toMatchSnapshot()", "not.toBe(1)"}},
		{script, "toBe(2.5)", nil, []string{"toBeCloseTo(2.5)", "toBeTruthy()"}},
		{
			python, "assert f(1)",
			[]string{"assert f(1) == [0]", "assert f(1) == pytest.approx(2.5, rel=0.1)", "self.assertAlmostEqual(f(1), 2.5, places=3)"},
			[]string{
				"assert f(1) == []", "assert f(1) == set()", "assert f(1) == 0.0", "assert f(1) == pytest.approx(0)", "assert f(1) == pytest.approx(2.5, abs=3)",
				"self.assertAlmostEqual(f(1), 2.5, delta=3)", "self.assertNotAlmostEqual(f(1), 2.5)",
			},
		},
	} {
		for _, now := range slices.Concat(c.implied, c.others) {
			got := c.fact(now).Implies(c.fact(c.old), func(_, _ string) bool { return false })
			if want := slices.Contains(c.implied, now); got != want {
				t.Errorf("that %s implies %s is %v, want %v", now, c.old, got, want)
			}
		}
	}
}

func TestCaseNames(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a_test.go": {`package a
func TestSkips(t *testing.T) { t.Skip("skipped") }
func TestRows(t *testing.T) {
	idle := []struct{ name string }{{"idle"}}
	_ = idle
	for _, tt := range []struct{ name string }{{"row"}} {
		t.Run(tt.name, func(t *testing.T) { elsewhere(F()) })
	}
}
func TestMain(t *testing.T) { t.Run("plain", func(t *testing.T) { if F() { t.Fail() } }) }
`, []string{"TestMain/plain", "TestRows/row", "TestSkips"}},
		"test_a.py": {`class Idle:
    def test_a(self): assert f()
class Shared:
    def test_a(self): assert f()
class TestHeir(Shared): pass
class Views(Base):
    def test_a(self): assert f()
`, []string{"Shared::test_a", "Views::test_a"}},
	} {
		got := slices.Sorted(maps.Keys(CaseNames(ReadCases(parse(t, name, c.text)))))
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTitlesAreWhereTheNameIsWritten(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.test.js", "test('own', () => { /* other */ expect(f()).toBe(1) })", "'own'"},
		{"a.test.js", "test.each([['own']])('%s', () => { expect(f()).toBe(1) })", "'own'"},
		{"test_a.py", "@slow\ndef test_own(db):\n    assert f() == 1\n", "def test_own"},
		{"a_test.go", `package a; func TestA(t *testing.T) { for _, c := range []struct{ s string }{{"own"}} { t.Run(c.s, func(t *testing.T) { if F() { t.Fail() } }) } }`, `"own"`},
	} {
		titles := ReadCases(parse(t, c.name, c.text))[0].Cases[0].Titles
		own := titles[len(titles)-1]
		if got := c.text[own[0]:own[1]]; got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestMentionsAreWholeNames(t *testing.T) {
	mentions := read(t, "test_a.py", "def test_a():\n    # add\n    box = Box()\n    box.size = 2\n    assert address('add')\n")[0].Mentions
	if mentions["add"] || !mentions["size"] || !mentions["address"] {
		t.Errorf("got %v", mentions)
	}
}
