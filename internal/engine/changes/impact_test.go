package changes

import "testing"

func TestWhatRunsAtLoadMayAlterAnyFunction(t *testing.T) {
	const script, python, golang = "export function f() {\n  return 1;\n}\n", "def f():\n    return 1\n", "func F() int { return 1 }\n"
	for _, c := range []struct {
		path, before, after string
		want                bool
	}{
		{"a.js", `import "./two.js";` + "\n" + script, `import "./three.js";` + "\n" + script, true},
		{"a.js", `import { a } from "./a.js";` + "\n" + script, `import { a } from "./b.js";` + "\n" + script, true},
		{"a.js", "register(\n  a,\n  \"b\"\n);\n" + script, "register(\n  a,\n  \"c\"\n);\n" + script, true},
		{"a.js", script, "import {\n  a,\n  b,\n} from \"./a.js\";\n/**\n * Says one.\n */\n" + script, false},
		{"a.js", "function a() {}\nmodule.exports = {\n  a,\n};\n", "function a() {}\nfunction b() {}\nmodule.exports = {\n  a,\n  b,\n};\n", false},
		{"a.js", script + "steps.push(\n  f,\n  f,\n);\n", script + "steps.push(\n  f,\n);\n", true},
		{"a.ts", script, "import type { A } from \"./a.js\";\n" + script, false},
		{"a.py", "from two import *\n" + python, "from three import *\n" + python, true},
		{"a.py", "import plugins.two\n" + python, "import plugins.three\n" + python, true},
		{"a.py", "register(\n    a,\n)\n" + python, "register(\n    b,\n)\n" + python, true},
		{"a.py", python, "import os\nfrom . import (\n    a,\n)\n# One.\n" + python + "def g():\n    import json\n", false},
		{"a.py", "if X:\n    import a\n" + python, "if X:\n    import a\n    import b\n" + python, false},
		{"a.go", "package a\n" + golang, "package a\nimport _ \"image/png\"\n" + golang, true},
		{"a.go", "package a\n" + golang, "package a\nimport (\n\t\"fmt\"\n\tr \"math/rand\"\n)\n" + golang, false},
	} {
		before, err := split(t.Context(), c.path, []byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		after, err := split(t.Context(), c.path, []byte(c.after))
		if err != nil {
			t.Fatal(err)
		}
		if got := after.replacesTopLevelOf(before); got != c.want {
			t.Errorf("got %v for the change of\n%s\nto\n%s", got, c.before, c.after)
		}
	}
}
