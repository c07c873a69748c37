package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func firstStatement(t *testing.T, path, text string) *Node {
	t.Helper()
	root, err := Parse(t.Context(), path, []byte(text))
	if err != nil || root.HasError() {
		t.Fatalf("%s does not parse: %v", text, err)
	}
	return root.First()
}

func TestBindingsOfEachForm(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.ts", `import d, * as all from "./m"`, "d=./m:default all=./m:"},
		{"a.ts", `import { type A, b as c, "x-y" as z } from './it\'s'`, "type A=./it's:A c=./it's:b z=./it's:x-y"},
		{"a.ts", `import type T from "./m"`, "type T=./m:default"},
		{"a.ts", `import m = require("./m")`, "m=./m:"},
		{"a.ts", `import "./m"`, ""},
		{"a.js", `export * from "./m"`, "=./m:*"},
		{"a.js", `export * as all from "./m"`, "all=./m:"},
		{"a.js", `export { a as b, default } from "./m"`, "b=./m:a default=./m:default"},
		{"a.js", `export { a as "b-c" }`, "b-c=:a"},
		{"a.js", `export default a`, ""},
		{"a.py", `import a.b, c.d as e`, "a=a: e=c.d:"},
		{"a.py", `from ..m import a, b as c`, "a=..m:a c=..m:b"},
		{"a.py", `from __future__ import annotations`, "annotations=__future__:annotations"},
		{"a.py", `from m import *`, "*=m:*"},
	} {
		read := Bindings
		if c.path == "a.py" {
			read = PythonBindings
		}
		var got []string
		for _, b := range read(firstStatement(t, c.path, c.text)) {
			if b.TypeOnly {
				got = append(got, "type")
			}
			got = append(got, fmt.Sprintf("%s=%s:%s", b.As, b.Specifier, b.Name))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s binds %q, want %q", c.text, got, c.want)
		}
	}
}

func TestLoadedFindsTheSpecifierOfACall(t *testing.T) {
	for _, c := range []struct{ text, loaded, required string }{
		{`require("./m")`, "./m", "./m"},
		{"require(`./m`)", "./m", "./m"},
		{`__importStar(require("./m"))`, "./m", "./m"},
		{`import("./m")`, "./m", ""},
		{"require(`./${name}`)", "", ""},
		{`other("./m")`, "", ""},
	} {
		call := firstStatement(t, "a.js", c.text).First()
		if loaded, required := Loaded(call), Loaded(call, "require"); loaded != c.loaded || required != c.required {
			t.Errorf("%s loads %q and requires %q, want %q and %q", c.text, loaded, required, c.loaded, c.required)
		}
	}
}
