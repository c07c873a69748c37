package typing_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/compiler"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/types/typing"
	"assay/internal/engine/lang"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

const kit = `export declare enum Kind { Leaf = 1, Branch = 2, Root = 3 }
export interface Node { kind: Kind; parent: Node; a(): void; b(): void; c(): void; d(): void; e(): void }
export interface Leaf extends Node { kind: Kind.Leaf; text: string }
export declare function isLeaf(node: Node): node is Leaf;
export declare class Amount { private digits; constructor(text: string); plus(other: Amount): Amount }
export declare class Pool { private open; constructor(url: string); query(sql: string): Promise<string> }
export interface Schema<T> { output: T }
export declare namespace s {
  type infer<S> = S extends Schema<infer T> ? T : never;
  function number(): Schema<number>;
  function oneOf<const T extends string[]>(...names: T): Schema<T[number]>;
  function object<T>(fields: T): Schema<{ [K in keyof T]: s.infer<T[K]> }>;
}
`

func runTool(ctx context.Context, dir string, argv []string, stdin []byte) ([]byte, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(stdin), os.Stderr
	return cmd.Output()
}

func TestTypesFromTheCompiler(t *testing.T) {
	// The first line makes bytes, characters and UTF-16 units differ.
	text := "\uFEFF// 𝔸 é\n" + `import { Amount, isLeaf, Kind, type Node, type Pool, s } from "kit"; import type { Missing } from "gone";
import { Level, type Money } from "@/shared"; import { settings } from "./local"; import { unsaved } from "./buffer";
import { cached } from "./.cache/made"; import { theirs } from "../../outside";
const order = s.object({ count: s.number(), size: s.oneOf("small") });
type Unwrap<T> = T extends Promise<infer U> ? U : T;
type Handler<T> = (input: Unwrap<T>) => void;
`
	tests := []struct{ name, code, want string }{
		{"inferred", `(a: s.infer<typeof order>) => a`, "a:{count:number size:small}"},
		{"conditional", `(a: Unwrap<Promise<Date[]>>, b: Exclude<1 | 2, 2>, c?: Unwrap<boolean>) => a`, "a:list<time> b:1 c?:bool"},
		{"mapped", "(a: { [K in \"x\" as `get${Uppercase<K>}`]: () => Promise<K> }) => a", "a:{getX:asyncfunc<x>}"},
		{"enums", `(a: Kind, b: Kind.Root | null, c: Unwrap<Level>) => a`, "a:Kind.Leaf|Kind.Branch|Kind.Root b:Kind.Root|null c:Level.Low|Level.High"},
		{"guarded", `(a: Node) => isLeaf(a) && a.text`, "a:~{kind:Kind.Leaf text:str}|~{kind:Kind.Leaf|Kind.Branch|Kind.Root}"},
		{"classes", `(a: Amount, b: Pool, c: Unwrap<Money>) => b.query("")`, "a:Amount b:~{query:asyncfunc<str>} c:Money"},
		{"runtime", `(a: Intl.Locale) => a`, "a:Locale"},
		{"generic", `<T, U extends Kind.Leaf>(a: Unwrap<[T, ...T[]]>, b: U) => a`, "a:list<str> b:Kind.Leaf"},
		{"contextual: Handler<Promise<bigint>>", `(a) => {}`, "input:int"},
		{"unresolved", `(a: Missing) => a.size * 2`, "a:~{size:number}"},
		{"edited", `(a: Unwrap<typeof unsaved>) => a`, "a:new"},
		{"private_", `(a: ReturnType<typeof settings>, b: Unwrap<typeof cached>, c: Unwrap<typeof theirs>) => a`, "a:{key:~str} b:~any c:~any"},
	}
	for _, test := range tests {
		text += "export const " + test.name + " = " + test.code + ";\n"
	}
	outer := testkit.Dir(t, map[string]string{
		"outside.ts":                      `export const theirs = "s3cret-outside";`,
		"app/package.json":                `{}`,
		"app/tsconfig.json":               `{"files": [], "references": [{"path": "./tsconfig.app.json"}]}`,
		"app/tsconfig.app.json":           `{"compilerOptions": {"module": "preserve", "lib": ["es2022"], "types": [], "paths": {"@/*": ["./src/*"]}}}`,
		"app/node_modules/kit/index.d.ts": kit,
		"app/src/main.ts":                 text,
		"app/src/shared.ts":               shared,
		"app/src/buffer.ts":               `export const unsaved = "old";`,
		"app/src/local.ts":                `export const settings = () => ({ key: "s3cret-real" }) as const;`,
		"app/src/.cache/made.ts":          `export const cached = "s3cret-cached";`,
	})
	root := filepath.Join(outer, "app")
	in := func(name string) string { return filepath.Join(root, "src", name) }
	testkit.AddPackages(t, root, "typescript")
	src := lang.Source{
		Path: in("main.ts"), Project: &project.Project{Root: root, Workspace: root, Runtime: "node"}, Scratch: t.TempDir(), Tool: runTool,
		Repository: lang.Repository{Root: root, IgnoredFiles: []string{in("local.ts")}}, Caches: []string{in(".cache")},
		Overlay: lang.Overlay{
			in("buffer.ts"): []byte(`export const unsaved = "new";`),
			in("local.ts"):  []byte(`export const settings = () => ({ key: "s3cret-decoy" }) as const;`),
		},
	}
	program := source.NewProgram(t.Context(), src.Read, resolve.Over(src.Overlay).JavaScript)
	file, err := program.Load(src.Path)
	if err != nil {
		t.Fatal(err)
	}
	r := typing.NewResolver(t.Context(), program, file, catalog.New())
	if r.Answers, err = compiler.Ask(t.Context(), src, r.Survey()); err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		name, _, _ := strings.Cut(test.name, ":")
		f := r.Function(name, catalog.Binding{File: file.Path, Export: name, Local: name}, source.Decl{File: file, Node: source.Held(file.Values[name])})
		if got := params(f.Params, 0); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.code, got, test.want)
		}
	}
	for _, shape := range r.Answers.Shapes {
		if strings.Contains(shape.Value.Text, "s3cret") {
			t.Errorf("the compiler told of %s", shape.Value.Text)
		}
	}
}

func TestTheCompilerIsAskedOnlyWhereAnnotationsFallShort(t *testing.T) {
	const imports = `import { Box, Level, Money, Repo } from "./shared"; import { Kind, Node } from "kit";` + "\n"
	for code, want := range map[string]bool{
		`export function f(a: Box<string>, b: Level, c: Money, d: Repo, e = 1, any) { return d.find("") }`: false,
		`export function f(a: number): Node {} function hidden(node: Node) {}`:                             false,
		`export function f(visit: (node: Node) => void) {}`:                                                false,
		`export function f(log: Pick<Console, "error">) {}`:                                                false,
		`export function f(log: Pick<Console, "table">) {}`:                                                true,
		`export function f(a: Box<Node>) {}`:                                                               true,
		`export class C { constructor(a: Box<1> & Node) {} }`:                                              true,
		`export const o = { f(a: number) { return Kind.Leaf } }`:                                           true,
	} {
		dir := testkit.Dir(t, map[string]string{"shared.ts": shared, "main.ts": imports + code})
		program := source.NewProgram(t.Context(), os.ReadFile, resolve.New().JavaScript)
		file, err := program.Load(filepath.Join(dir, "main.ts"))
		if err != nil {
			t.Fatal(err)
		}
		inquiry := typing.NewResolver(t.Context(), program, file, catalog.New()).Survey()
		if got := len(inquiry.Questions) > 0; got != want {
			t.Errorf("%s\nis asked about: %v, want %v", code, got, want)
		}
	}
}
