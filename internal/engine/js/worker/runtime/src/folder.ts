// The plan's own temporary folder: what is put there, and what the plan changed in it.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { scalar } from "./encode.ts";
import { session } from "./session.ts";
import { type Field, opaque, type Value } from "./wire.ts";

const maxEntries = 40;
const home = fs.realpathSync(tmpdir());
const folder: Value = { k: "record" };
let before = new Map<string, Value>();

function place(path: string, content: Value): void {
  if (!path.startsWith(`${session.folder}/`)) throw new Error("a Path must stay inside the temporary folder");
  fs.mkdirSync(content.k === "record" ? path : dirname(path), { recursive: true });
  if (content.k !== "record") fs.writeFileSync(path, content.t ?? "");
  for (const entry of content.f ?? []) place(join(path, entry.n), entry.v);
}

function list(relative: string, entries: Map<string, Value>): Map<string, Value> {
  for (const entry of fs.readdirSync(join(session.folder, relative), { withFileTypes: true })) {
    const name = join(relative, entry.name);
    if (entries.size > maxEntries) break;
    if (entry.isDirectory()) list(name, entries.set(name, folder));
    else entries.set(name, entry.isFile() ? content(join(session.folder, name)) : opaque);
  }
  return entries;
}

function content(path: string): Value {
  const text = fs.readFileSync(path, "utf8");
  return text.includes("\uFFFD") ? opaque : (scalar(text) ?? opaque);
}

export function placePath(value: Value): string {
  if (session.folder === "") {
    session.folder = join(home, `plan-${process.pid}`);
    fs.mkdirSync(session.folder, { recursive: true });
  }
  const path = join(session.folder, value.t ?? "");
  if (value.i?.[0]) place(path, value.i[0]);
  before = list("", new Map());
  return path;
}

export function changedFiles(): Field[] {
  const after = fs.existsSync(session.folder) ? list("", new Map()) : new Map<string, Value>();
  const changes: Field[] = [];
  for (const [name, now] of after) {
    const implied = now === folder && [...after.keys()].some((other) => other.startsWith(`${name}/`));
    if (!implied && JSON.stringify(before.get(name)) !== JSON.stringify(now)) changes.push({ n: name, v: now });
  }
  for (const name of before.keys()) {
    if (!after.has(name) && (dirname(name) === "." || after.has(dirname(name))))
      changes.push({ n: name, v: { k: "null" } });
  }
  return changes.sort((a, b) => (a.n < b.n ? -1 : 1));
}

export function removeFolder(): void {
  if (session.folder !== "") fs.rmSync(session.folder, { recursive: true, force: true });
}
