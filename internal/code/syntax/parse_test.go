package syntax

import (
	"context"
	"errors"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"pgregory.net/rapid"
)

func TestValidSyntaxThatTheGrammarsLackParses(t *testing.T) {
	for name, text := range map[string]string{
		"variance.ts":   "export interface Box<in out T, out U = T> { a: T }\n",
		"signatures.ts": "interface F {\n  <T>(a: T): T\n  /** Two. */\n  <T, U>(a: T, b: U): U\n}\nconst id =\n  <T>(a: T) => a\n",
		"import.ts":     "let a: import(\"x\").Box<number>[] = [];\nimport('y').then(f);\n",
		"nul.ts":        "const key = `${a}\x00${b}`;\n",
		"star.ts":       "export type * from './a';\nexport type * as b from './b';\n",
		"attributes.ts": "export { default } from './a.json' with { type: 'json' };\n",
		"several.ts":    "export type * from './a';\nclass A<out T> { a?: import('x').B<T> }\n",
		"ampersand.tsx": "const a = <p title=\"a & b\">Q & A &amp; more {x && y}</p>;\n",
		"ampersand.jsx": "const a = <p>Q & A</p>;\n",
		"using.js":      "async function f() {\n  using a = open();\n  await using b = open();\n}\n",
		"template.py":   "a = t\"hello {name}\"\nb = 'it'\n",
		"defaults.py":   "def f[T = int, U: (str, bytes) = list[str]](a: T = 1): ...\nclass A[T = int]: ...\n",
	} {
		t.Run(name, func(t *testing.T) {
			root, err := Parse(t.Context(), name, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			if bad := root.FirstError(); bad != nil {
				t.Errorf("line %d is broken at %q", bad.Line, bad.Text())
			}
			if root.Text() != text || root.EndLine != strings.Count(text, "\n")+1 {
				t.Errorf("the tree holds %q in %d lines, want the original", root.Text(), root.EndLine)
			}
		})
	}
}

func TestRealMistakesStayBroken(t *testing.T) {
	root, err := Parse(t.Context(), "a.ts", []byte("export type * from './a';\nconst a = (1 +;\n"))
	if err != nil {
		t.Fatal(err)
	}
	if bad := root.FirstError(); bad == nil || bad.Line != 2 {
		t.Errorf("FirstError() = %+v, want a node on line 2", bad)
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	_, err := Parse(t.Context(), "a.js", []byte(strings.Repeat("[", deepest)+strings.Repeat("]", deepest)))
	if err == nil || !strings.Contains(err.Error(), "a.js: line 1 nests") {
		t.Errorf("got %v, want the file and the limit", err)
	}
}

func TestParseRefusesOtherLanguagesAndCancelledWork(t *testing.T) {
	if _, err := Parse(t.Context(), "a.rb", nil); err == nil || !strings.Contains(err.Error(), "a.rb") {
		t.Errorf("Parse(a.rb) = %v, want an error that names the file", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, "a.py", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Parse() = %v, want context.Canceled", err)
	}
}

// The copy relies on the binding's memory layout, so it is held to the
// binding's own answers, on good and bad text alike.
func TestCopyAgreesWithTheBinding(t *testing.T) {
	pieces := strings.Fields("function def class f ( ) { } : ; , = => 1 'a' `b${ # // é <p> </p> if return import \\")
	pieces = append(pieces, "\n", "\n  ", " ")
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.SampledFrom([]*dialect{typescriptDialect, tsxDialect, javascriptDialect, pythonDialect}).Draw(t, "dialect")
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "text"), " ")
		err := d.withTree(context.Background(), []byte(text), func(top *sitter.Node) error {
			cursor := sitter.NewTreeCursor(top)
			defer cursor.Close()
			root, err := d.grammar().copyTree(top, text)
			if err == nil {
				compare(t, cursor, root)
				root.Release()
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

func compare(t *rapid.T, cursor *sitter.TreeCursor, got *Node) {
	want := cursor.CurrentNode()
	if got.Type != want.Type() || got.Role != cursor.CurrentFieldName() || got.Named != want.IsNamed() ||
		got.Start != int(want.StartByte()) || got.End != int(want.EndByte()) || len(got.Children) != int(want.ChildCount()) {
		t.Fatalf("got %+v, want %s", got, want)
	}
	for i, child := range got.Children {
		if i == 0 {
			cursor.GoToFirstChild()
			defer cursor.GoToParent()
		} else {
			cursor.GoToNextSibling()
		}
		if child.Parent != got {
			t.Fatalf("%s has the wrong parent", child.Type)
		}
		compare(t, cursor, child)
	}
}
