// Remembers what objects hold, in order to notice a change however the code spelled it.
import { types } from "node:util";
import type { Variable } from "./probes.ts";
import type { Members } from "./wire.ts";

/** Every plan pays for a look at each entry, so a huge table is watched only near its top. */
const maxEntries = 4000;

/** One object's own data, without that of the objects in it. */
export class Contents {
  private readonly keys: string[] = [];
  private readonly values: unknown[] = [];
  private readonly count: number;
  private readonly watched: string[];
  private readonly entries: unknown[] | undefined;

  constructor(
    readonly object: object,
    /** The properties that lead to the object, if any do. */
    readonly path: string[] | undefined,
    private readonly skips: (key: string) => boolean,
  ) {
    this.count = sizeOf(object);
    this.watched = this.watchedKeys();
    for (const key of this.watched) {
      // Reading an accessor would run code.
      const property = Object.getOwnPropertyDescriptor(object, key);
      if (property && "value" in property) {
        this.keys.push(key);
        this.values.push(property.value);
      }
    }
    this.entries = entriesOf(object);
  }

  private watchedKeys(): string[] {
    return Object.keys(this.object).filter((key) => !this.skips(key));
  }

  get size(): number {
    return this.count + (this.entries?.length ?? 0);
  }

  *children(): Generator<[unknown, string | undefined]> {
    for (const [i, key] of this.keys.entries()) yield [this.values[i], key];
    for (const entry of this.entries ?? []) yield [entry, undefined];
  }

  restoreProperties(): void {
    for (const key of this.watchedKeys()) {
      if (!this.watched.includes(key)) Reflect.deleteProperty(this.object, key);
    }
    for (const [i, key] of this.keys.entries()) Reflect.set(this.object, key, this.values[i]);
  }

  restore(): void {
    const { object, entries = [] } = this;
    this.restoreProperties();
    if (Array.isArray(object)) Reflect.set(object, "length", this.count);
    if (types.isDate(object)) object.setTime(entries[0] as number);
    if (types.isMap(object) || types.isSet(object)) object.clear();
    if (types.isSet(object)) for (const entry of entries) object.add(entry);
    const size = entries.length / 2;
    if (types.isMap(object)) for (let i = 0; i < size; i++) object.set(entries[i], entries[size + i]);
  }

  hasChanged(): boolean {
    const { keys, values, entries } = this;
    const object = this.object as Members;
    if (sizeOf(object) !== this.count && this.watchedKeys().length !== this.watched.length) return true;
    for (let i = 0; i < keys.length; i++) {
      if (!Object.is(object[keys[i]], values[i])) return true;
    }
    if (entries === undefined) return false;
    const now = entriesOf(object) ?? [];
    return now.length !== entries.length || now.some((entry, i) => !Object.is(entry, entries[i]));
  }
}

function sizeOf(object: object): number {
  return Array.isArray(object) ? object.length : Object.keys(object).length;
}

function entriesOf(object: object): unknown[] | undefined {
  if (types.isMap(object)) return [...object.keys(), ...object.values()];
  if (types.isSet(object)) return [...object];
  return types.isDate(object) ? [object.getTime()] : undefined;
}

/** Lists the objects in a value, outermost first, apart from those seen already and those under a skipped key. */
export function contentsOf(value: unknown, seen: Set<unknown>, skips: (key: string) => boolean): Contents[] {
  const found: Contents[] = [];
  const queue: [unknown, string[] | undefined][] = [[value, []]];
  let room = maxEntries;
  for (const [next, path] of queue) {
    const isData = typeof next === "function" ? next === value : typeof next === "object" && next !== null;
    // A typed array that a module keeps is scratch space, and looking into a proxy would run code.
    if (!isData || seen.has(next) || ArrayBuffer.isView(next) || types.isProxy(next)) continue;
    seen.add(next);
    const contents = new Contents(next as object, path, skips);
    room -= contents.size;
    if (room < 0) break;
    found.push(contents);
    for (const [child, key] of contents.children())
      queue.push([child, key === undefined ? undefined : path?.concat(key)]);
  }
  return found;
}

export function currentValue([, read]: Variable): unknown {
  try {
    return read();
  } catch {
    return undefined; // It is only declared, for the compiler.
  }
}
