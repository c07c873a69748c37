package typing_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/plan"
	"assay/internal/testkit"
	"assay/internal/workspace/resolve"
)

const shared = `export interface Box<T> { item: T; tag?: "a" | "b" }
export interface Tree { children: Tree[] }
export enum Level { Low, High }
export const UNITS = ["kg", "lb"] as const;
export class Money { constructor(public cents: number) {} }
export class Repo { private last?: string; private db = 1; async find(id: string): Promise<boolean> { return true } async drop() {} async all() {} }
`

// spelled writes a type in a notation like TypeScript's. A ~ marks one that needs a cast.
func spelled(t *plan.Type, depth int) string {
	switch {
	case t == nil:
		return "void"
	case depth > 3:
		return "..."
	}
	var parts []string
	for _, option := range t.Options {
		parts = append(parts, spelled(option, depth+1))
	}
	text := string(t.Kind)
	switch t.Kind {
	case plan.Union:
		text = strings.ReplaceAll(strings.Join(parts, "|"), "int|float", "number")
	case plan.Tuple:
		text = "[" + strings.Join(parts, ",") + "]"
	case plan.Literal:
		text = t.Value.Text + t.Value.Name
	case plan.Instance:
		text = plan.ShortName(t.Name)
	case plan.List, plan.Set, plan.Map, plan.Func:
		text = t.Name + text + "<" + spelled(t.Elem, depth+1) + ">"
	case plan.Record, plan.Stub:
		text = "{" + params(t.Fields, depth+1) + "}"
	}
	if catalog.DetailOf(t).Loose {
		return "~" + text
	}
	return text
}

func params(list []plan.Param, depth int) string {
	var parts []string
	for _, p := range list {
		parts = append(parts, p.Name+map[bool]string{true: "?"}[p.Optional]+":"+spelled(p.Type, depth))
	}
	return strings.Join(parts, " ")
}

func TestParameterTypes(t *testing.T) {
	const imports = `import { Box, Level, Money, Repo, Tree, UNITS } from "./shared"; import { Context } from "web";` + "\n"
	tests := []struct{ file, code, want string }{
		{"generic.ts", `export function f(a: Box<string>, b: Required<Box<1>>) {}`, "a:{item:str tag?:a|b} b:{item:1 tag:a|b}"},
		{"cycle.ts", `export function f(a: Tree) {}`, "a:{children:list<{children:list<...>}>}"},
		{"enum.ts", `export function f(a: Level, b: Level.High, c: keyof typeof Level) {}`, "a:Level.Low|Level.High b:Level.High c:Low|High"},
		{"const.ts", `export function f(a: (typeof UNITS)[number], b: Record<"x" | "y", Date>) {}`, "a:kg|lb b:{x:time y:time}"},
		{"lookup.ts", `export function f(a: NonNullable<Box<1>["tag"] | null>, c: [string, boolean?]) {}`, "a:a|b c:[str,bool]"},
		{"mixed.ts", `export function f(a: { id: string } & ({ k: 1 } | { k: 2 }), b: string & { brand: 1 }) {}`, "a:{id:str k:1}|{id:str k:2} b:~str"},
		{"overload.ts", `export function f(a: string): void; export function f(a: boolean): void; export function f(a: any) {}`, "a:str|bool"},
		{"guard.ts", `export function f(a: { id?: string }): a is Box<string> { return "item" in a }`, "a:{id?:str}|{item:str tag?:a|b}"},
		{"constraint.ts", `export function f<T extends { id: string }, U>(a: T[], b: (t: T) => Promise<U>, c = 2) {}`, "a:list<{id:str}> b:asyncfunc<int> c?:number"},
		{"classes.ts", `export function f(a: Money, b: Repo, c: URL) { b.find("") }`, "a:Money b:~{find:asyncfunc<bool>} c:URL"},
		{"library.ts", `export function f(c: Context) { return c.query.page * 2 }`, "c:~{query:{page:number}}"},
		{"rows.ts", `export async function f(db: { query(): Promise<any[]> }) { return (await db.query())[0].name.trim() }`, "db:{query:asyncfunc<list<{name:...}>>}"},
		{"usage.js", `export function f(xs, when, done) { if (when.getTime()) done(xs.map((x) => x.trim())) }`, "xs:list<str> when:time done:func<void>"},
		{"arguments.js", `export function f() { return arguments[0].trim() }`, "args:list<~str>"},
		{"callee.js", `const g = (s) => s.split(","); export function f(a, n) { n = n.next; return g(a) }`, "a:str n:{next:any}"},
		{"jsdoc.js", "/**\n * @param {String|Number} a\n * @param {Object} [o]\n * @param {boolean} [o.long]\n */\nexport function f(a, o) {}", "a:str|number o?:{long?:bool}"},
	}
	files := map[string]string{"shared.ts": shared}
	for _, test := range tests {
		files[test.file] = imports + test.code
	}
	dir := testkit.Dir(t, files)
	program := source.NewProgram(t.Context(), os.ReadFile, resolve.New().JavaScript)
	for _, test := range tests {
		file, err := program.Load(filepath.Join(dir, test.file))
		if err != nil {
			t.Fatal(err)
		}
		b := catalog.Binding{File: file.Path, Export: "f", Local: "f"}
		f := typing.NewResolver(t.Context(), program, file, catalog.New()).Function("f", b, source.Decl{File: file, Node: file.Values["f"]})
		if got := params(f.Params, 0); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.code, got, test.want)
		}
	}
}
