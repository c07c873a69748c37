package change

import (
	"fmt"
	"testing"
)

func TestWhatAChangeMeans(t *testing.T) {
	const same = "altered [] load false"
	for _, c := range []struct{ path, before, after, want string }{
		{"a.py", "def f(a, b=1):\n    return a, b\n", "import typing\ndef f(a: typing.Any, b: int = 1) -> tuple:\n    '''Doc.'''\n    return (\n        a,\n        b,\n    )\n", same},
		{"a.py", "def f(a):\n    x = a\n", "from __future__ import annotations\nfrom typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import b\ndef f(a: b.B):\n    x: int = a\n", same},
		{"a.py", "def f(a):\n    return (a,)\n", "def f(a):\n    return (a)\n", "altered [f] load false"},
		{"a.py", "def f(a):\n    return (a + 1) * 2\n", "def f(a):\n    return a + 1 * 2\n", "altered [f] load false"},
		{"a.py", "def f(a):\n    if a:\n        g()\n        h()\n", "def f(a):\n    if a:\n        g()\n    h()\n", "altered [f] load false"},
		{"a.py", "@app.post('/')\ndef f(a: int):\n    return a\n", "@app.post('/')\ndef f(a: str):\n    return a\n", "altered [f] load false"},
		{"a.py", "class A(Model):\n    n: int = 0\n", "class A(Model):\n    n: str = 0\n", "altered [A.n] load false"},
		{"a.py", "def f():\n    return 1\n", "import plugin\ndef f():\n    return 1\n", "altered [] load true"},
		{"a.py", "from a import g\ndef f():\n    return g()\n", "from b import g\ndef f():\n    return g()\n", "altered [] load true"},
		{"a.py", "__version__ = '1.0'\nRATE = '1.0'\n", "__version__ = '1.1'\nRATE = '1.1'\n", "altered [RATE] load false"},
		{"a.ts", "export const f = (a, b) => a.n + b\n", "import type { A } from './a';\nexport interface B {}\nexport const f = <T>(a: A, b?: T): number => a!.n + (b as number);\n", same},
		{"a.js", "export const f = a => [a, 'x']\n", "export const f = (a) => [\n  a,\n  \"x\",\n];\n", same},
		{"a.ts", "@Injectable()\nexport class A {\n  constructor(b: B) {}\n}\n", "@Injectable()\nexport class A {\n  constructor(b: C) {}\n}\n", "altered [A] load false"},
		{"a.js", "export function f() {}\n", "import './plugin';\nexport function f() {}\n", "altered [] load true"},
		{"a.js", "export function f(a) {\n  g(a);\n}\n", "export function f(a) {\n  g;\n  a;\n}\n", "altered [f] load false"},
		{"a.go", "package a\n\nfunc F() int { return 1 }\n", "package a\n\n// F is one.\nfunc F() int {\n\treturn 1\n}\n", same},
		{"a.go", "package a\n", "package a\n\nimport _ \"image/png\"\n", "altered [] load true"},
	} {
		m := meaningOf(t.Context(), c.path, []byte(c.before), []byte(c.after))
		if got := fmt.Sprint("altered ", m.Altered, " load ", m.AltersLoad); got != c.want || len(m.Added)+len(m.Removed) > 0 {
			t.Errorf("got %s, added %v and removed %v for\n%s\nas\n%s", got, m.Added, m.Removed, c.before, c.after)
		}
	}
}

func TestOnlyWholeDeclarationsMayLeave(t *testing.T) {
	const before = "function f() {\n  g();\n  h();\n}\nfunction old() {}\napp.use(auth);\nmodule.exports = { f, old };\n"
	for after, want := range map[string]bool{
		"function f() {\n  g();\n  h();\n}\napp.use(auth);\nmodule.exports = { f };\n": true,
		"function f() {\n  g();\n}\napp.use(auth);\nmodule.exports = { f };\n":         false,
		"function f() {\n  g();\n  h();\n}\nmodule.exports = { f };\n":                 false,
	} {
		if got := meaningOf(t.Context(), "a.js", []byte(before), []byte(after)).OnlyRemoves; got != want {
			t.Errorf("got %v for\n%s", got, after)
		}
	}
}
