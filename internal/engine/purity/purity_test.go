package purity

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

const files = `
-- pyproject.toml --
-- package.json --
{}
-- go.mod --
module example.test/m
-- calm/__init__.py --
-- calm/a.py --
import re
from . import b
from typing import Any
def f(s): return re.sub("a", b.X, s)
-- calm/b.py --
X = "b"
-- calm/late.py --
def f(name):
    import shutil
    shutil.rmtree(name)
-- calm/through.py --
from . import late
-- hides.py --
from statistics import mean
-- statistics.py --
import os
-- calm/opens.py --
def f(name): open(name, "w")
-- loud/__init__.py --
import os
-- loud/a.py --
def f(): return 1
-- a.ts --
import { join } from "node:path";
import { x } from "./b.js";
export const f = (s: string) => join(s, x);
-- b.ts --
export const x = "b";
-- late.js --
exports.f = (name) => require("fs").rmSync(name);
-- through.ts --
export * from "./late.js";
-- calls.ts --
export const f = (url: string) => fetch(url);
-- calm/a.go --
package calm
import "strings"
func F(s string) string { return strings.ToUpper(s) }
-- loud/a.go --
package loud
func F() int { return 1 }
-- loud/b.go --
package loud
import . "os"
func init() { Remove("x") }
-- through/a.go --
package through
import _ "example.test/m/loud"
`

func TestCheck(t *testing.T) {
	dir := testkit.Dir(t, testkit.Txtar(t, files))
	for name, want := range map[string]string{
		"hides.py":  "statistics.py imports os",
		"calm/a.py": "", "calm/late.py": "imports shutil", "calm/through.py": "late.py imports shutil", "calm/opens.py": "uses open",
		"loud/a.py": "__init__.py imports os", "a.ts": "", "late.js": "imports fs", "through.ts": "late.js imports fs", "calls.ts": "uses fetch",
		"calm/a.go": "", "loud/a.go": "b.go imports os", "through/a.go": "b.go imports os",
	} {
		path := filepath.Join(dir, name)
		p, err := project.Locate(path, project.Options{})
		if err != nil {
			t.Fatal(err)
		}
		err = Check(t.Context(), lang.Source{Path: path, Project: p})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
