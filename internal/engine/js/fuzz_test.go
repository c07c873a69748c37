package js

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/rewrite"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/js/worker/runtime"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
)

// describeText reads a file as generating does, but takes its exports from syntax, so that
// nothing runs. It returns nil for a file that is refused.
func describeText(t *testing.T, path, text string) (*module, *plan.Unit) {
	t.Helper()
	root := filepath.Dir(path)
	m, err := read(t.Context(), lang.Source{
		Path: path, Overlay: map[string][]byte{path: []byte(text)}, Shared: t.TempDir(),
		Project: &project.Project{Commands: []manifest.Command{{}}, Root: root, Workspace: root, Language: project.JavaScript, Framework: project.Node},
	})
	if err != nil {
		return nil, nil
	}
	m.Table.Own(m.File)
	rewrite.Watch(m.File, "own")
	var report runtime.Report
	entries := map[int]int{}
	for _, function := range m.Table.Functions {
		entries[function.Node.Start] = function.Entry
	}
	for _, name := range slices.Sorted(maps.Keys(m.File.Exports)) {
		declared := m.Program.Export(m.File, name, source.Values)
		switch value := source.Held(declared.Node); {
		case declared.File != m.File:
		case syntax.IsClass(value):
			report.Exports = append(report.Exports, runtime.Exported{Path: []string{name}, Form: "class", Entry: -1})
		case syntax.IsFunction(value):
			if entry, ok := entries[value.Start]; ok {
				report.Exports = append(report.Exports, runtime.Exported{Path: []string{name}, Form: "function", Entry: entry})
			}
		}
	}
	data, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	unit, err := m.Describe(data)
	if err != nil {
		t.Fatal(err)
	}
	for id := range m.Table.Callees {
		unit.Dependency(id)
	}
	wantNoFault(t, unit)
	return m, unit
}

func wantNoFault(t *testing.T, unit *plan.Unit) {
	t.Helper()
	const fault = "internal error"
	for _, target := range unit.Targets {
		if strings.Contains(target.Skip, fault) {
			t.Errorf("%s: %s", target.Symbol, target.Skip)
		}
		for _, param := range target.Callable.Params {
			if holdsItself(param.Type, map[*plan.Type]bool{}) {
				t.Errorf("the type of %s in %s is one of its own alternatives", param.Name, target.Symbol)
			}
		}
	}
	for _, routine := range unit.Routines {
		for _, act := range routine.Acts {
			if strings.Contains(act.Via, fault) {
				t.Error(act.Via)
			}
		}
	}
}

// holdsItself reports whether a union leads back to an open one through unions alone.
func holdsItself(t *plan.Type, open map[*plan.Type]bool) bool {
	isOpen, seen := open[t]
	if t.Kind != plan.Union || seen {
		return isOpen
	}
	open[t] = true
	found := slices.ContainsFunc(t.Options, func(option *plan.Type) bool { return holdsItself(option, open) })
	open[t] = false
	return found
}

// tower returns declarations of which each uses the one before it ten times.
func tower(first, next, separator string) string {
	const height = 12
	text := first + "\n"
	for i := 1; i <= height; i++ {
		below := slices.Repeat([]string{fmt.Sprint("A", i-1)}, 10)
		text += fmt.Sprintf(next, i, strings.Join(below, separator)) + "\n"
	}
	return text
}

func FuzzSource(f *testing.F) {
	for _, seed := range []string{
		"/** @typedef {Id | string} Id */\n/** @param {Id} id */\nexport function show(id) { return id.length; }",
		"/** @param {{a: number}} o\n * @example f({a: 1}) // => 2 */\nexport const f = ({a = 1}, ...rest) => a + rest[0]?.b;",
		"const fs = require('fs'), {exec} = require('child_process'); const {A, B: c = 1} = process.env;\n" +
			"exports.f = function (p) { if (A) fs.rmSync(p); return require('./own').f(c); };",
		"import pg from 'pg'; let db; const get = () => db ??= new pg.Pool(); export const config = {live: false, a: {b: 1}};\n" +
			"export class A extends A { #n = 0; static x = Date.now(); async run(q) { this.#n++; if (config.live) await get().query(q); } }",
		"const a = b, b = a; export * from './own.js'; export * as ns from './own.js'; import * as me from './own.js'; export default () => me.ns.ns.x(a);",
		tower("const A0 = 1;", "const A%d = [%s];", ", ") + "export function f(n = A12) { return n.length + A12.length; }",
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "own.js")
	f.Fuzz(func(t *testing.T, text string) { describeText(t, path, text) })
}

func FuzzTypes(f *testing.F) {
	for _, seed := range []string{
		"type T = T | string",
		"type T = U | number; type U = T | T[] | null",
		"type T = T",
		"type T = T & {a: T['a']; b: keyof T}",
		"interface T extends T, Partial<T> { next?: T; all(): Promise<Pick<T, 'next'>> }",
		"type G<X> = G<G<X>> | X; type T = G<`a${T}`>",
		"const v = {a: v, b: [v] as const}; type T = typeof v | (typeof v)['b'][number]",
		"import {z} from 'zod'; const s = z.object({a: s.optional()}).extend(s); type T = z.infer<typeof s>",
		"enum E {A, B = A, C = 'c'} class T extends T { constructor(public e: E.A, t: Record<E, [T, ...T[]]>) {} }",
		tower("type A0 = 1 | 'a';", "type A%d = %s;", " | ") + "type T = A6",
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "own.ts")
	f.Fuzz(func(t *testing.T, types string) {
		describeText(t, path, types+"\nexport function f(t: T, u?: T[]): T { return t.a ? u[0].next : t; }")
	})
}

func FuzzExistingTests(f *testing.F) {
	const header = "import { add, Cart } from './own.js';\n"
	for _, seed := range []string{
		"describe('add', () => { it('adds', () => { expect(add(1, 2)).toBe(3); }); });",
		"test.each([[1, 2, 3], ['a', `b`, null]])('%s', (a, b, c) => { assert.equal(add(a, b), c); });",
		"for (const [name, a, want] of [['x', 1, 2]] as const) test(name, async () => expect(await add(a)).toEqual(want));",
		"const a = b, b = a; it('x', () => { const cart = new Cart(a); cart.add({n: new Map([[1, 2]])}); expect(() => cart.total).toThrow(); });",
		tower("const A0 = 1;", "const A%d = [%s];", ", ") + "it('x', () => { expect(add(A12, 1)).toEqual(A12); });",
	} {
		f.Add(header + seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		m, _ := describeText(t, filepath.Join(dir, "own.js"),
			"export const add = (a, b) => a + b;\nexport class Cart { add(item) { this.n = item.n; } get total() { return this.n; } }")
		file := lang.TestFile{Path: filepath.Join(dir, "own.test.ts"), Text: text}
		for _, call := range m.Tested(file) {
			if call.WantStart > call.WantEnd || call.WantEnd > len(text) {
				t.Errorf("the expected value of %q lies at %d to %d", call.Test, call.WantStart, call.WantEnd)
			}
		}
		// A text that is refused is no fault.
		_, _ = m.Print(file, plan.Suite{})
	})
}
