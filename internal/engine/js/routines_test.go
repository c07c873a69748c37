package js

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/engine/plan"
	"assay/internal/engine/untried"
	"assay/internal/testkit"
)

// verdictOn says what a plan that calls f, and runs every line, needs to be harmless everywhere.
func verdictOn(unit *plan.Unit) string {
	var outcome plan.Outcome
	for id := range unit.Probes {
		outcome.Hits = append(outcome.Hits, id)
	}
	verdict := untried.New(unit).Judge(plan.Plan{Steps: []plan.Step{{Call: "f"}}}, outcome)
	if verdict.Hazard != nil {
		return fmt.Sprintf("%s behind %s", verdict.Hazard.Effect.Via, verdict.Hazard.Read)
	}
	return strings.Join(slices.Sorted(slices.Values(verdict.Guards)), " ")
}

func TestWhatACallNeedsToBeHarmlessEverywhere(t *testing.T) {
	const header = `import fs, { rmSync } from "node:fs"; import { exec } from "node:child_process"; import os from "node:os";
import { promisify } from "node:util"; import axios from "axios"; import pg from "pg"; import flags, { HttpStatus } from "flags";
import { LIMIT, REMOTE, Store, live, rules } from "./other.js"; import data from "./data.json";
const mac = os.platform() === "darwin";
`
	dir := testkit.Dir(t, map[string]string{
		"data.json": "{}",
		"other.js": `export const LIMIT = 3, rules = Object.freeze({ strict: true });
export const { REMOTE } = process.env;
export let live = false;
export function goLive() { live = true; }
export class Store { wipe() { return fetch("/all", { method: "DELETE" }); } }`,
	})
	cases := []struct{ name, code, want string }{
		{"only arguments decide", `export function f(n) { if (n > LIMIT && rules.strict) rmSync("a"); }`, ""},
		{"a package's error and status read nothing", `export function f(n) { if (n) throw new flags.DeniedException(HttpStatus.FORBIDDEN); rmSync("a"); }`, ""},
		{"no effect is in reach", `const D = process.env.NODE_DEBUG; export function f() { if (D) console.log(mac); }`, ""},
		{"a variable guards only logging", `const D = process.env.D; export function f() { if (D) console.log(1); rmSync("a"); }`, ""},
		{"a log's argument acts", `const D = process.env.D; export function f() { if (D) console.log(rmSync("a")); }`, "load:D"},
		{"a logger's answer is dropped", `export function f(n) { flags.log(n); if (n) rmSync("a"); }`, ""},
		{"a standard method shares a name", `const seen = new Map(); export function f() { if (mac) seen.wipe(); }`, ""},
		{"a variable at load", `const A = process.env.A; export function f() { if (A) rmSync("a"); }`, "load:A"},
		{"a pattern at load", `const { A, B: b } = process.env; export function f() { if (b) rmSync("a"); }`, "load:A load:B"},
		{"a condition at load", `let on; if (process.env.A) on = true; export function f() { if (on) rmSync("a"); }`, "load:A"},
		{"a table at load", `const c = { a: process.env.A, b: os.cpus() }; export function f() { if (c.a) rmSync("a"); }`, "load:A"},
		{"another module's variable", `export function f() { if (REMOTE) rmSync("a"); }`, "import:rmSync"},
		{"another module's state", `export function f() { if (live) fs.rmSync("a"); }`, "import:fs.rmSync"},
		{"data", `export function f() { if (data.live) rmSync("a"); }`, "import:rmSync"},
		{"a package's answer", `export function f() { if (flags.on("x")) axios.post("/"); }`, "import:axios.post"},
		{"the time zone", `export function f(day) { if (day.getDay()) rmSync("a"); }`, "import:rmSync"},
		{"the date at load", `const at = new Date(); export function f() { if (at > 5) rmSync("a"); }`, "import:rmSync"},
		{"a method of another class", `export function f(store) { if (mac) store.wipe(); }`, "global:fetch"},
		{"a table of handlers", `const all = { a: () => rmSync("a") }; export function f(k) { if (mac) all[k](); }`, "import:rmSync"},
		{"a wrapped function", `const run = promisify(exec); export function f() { if (mac) run("ls"); }`, "child_process.exec behind os.platform"},
		{"a private client", `const db = new pg.Pool(); export function f() { if (mac) db.query("x"); }`, "pg.query behind os.platform"},
		{"a lazy client", `let db; const get = () => (db ??= new pg.Pool()); export function f() { if (mac) get().query("x"); }`, "pg.query behind os.platform"},
		{"a kept fetch", `const send = fetch; export function f() { if (mac) send("/"); }`, "fetch behind os.platform"},
		{"a function that is passed on", `export function f(all) { if (mac) all.forEach(rmSync); }`, "fs.rmSync behind os.platform"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, unit := describeText(t, filepath.Join(dir, "own.js"), header+c.code)
			if got := verdictOn(unit); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
