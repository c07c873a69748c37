// Lists what a loaded module exports. Only the running module knows what a factory built, or what a compiler's
// helpers assigned.
import { type AnyFunction, isObject, type Members } from "./wire.ts";

export interface Exported {
  path: string[];
  form: "function" | "class" | "method" | "getter";
  name: string;
  /** The entry probe of its body, or -1 if it was not rewritten. */
  entry: number;
  /** A class's methods and getters. */
  members?: Exported[];
}

const maxDepth = 3;
/** Bounds the search inside exported objects. What a module exports by name is always listed. */
const maxMembers = 2000;
const sourceOf = Function.prototype.toString;

function entryOf(fn: unknown): number {
  return Number(/\$assay\.enter\(([\de]+)\)/.exec(sourceOf.call(fn))?.[1] ?? -1);
}

function isClass(fn: AnyFunction): boolean {
  return (
    /^class\b/.test(sourceOf.call(fn)) ||
    Object.getOwnPropertyNames(fn.prototype ?? {}).some((key) => key !== "constructor")
  );
}

function prototypeMembers(prototype: object | null): Exported[] {
  const members: Exported[] = [];
  for (let at = prototype; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    for (const [name, { get, value }] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      const body = get ?? value;
      const hidden = name === "constructor" || name.startsWith("_") || members.some((member) => member.name === name);
      if (typeof body === "function" && !hidden && entryOf(body) >= 0) {
        members.push({ path: [], name, form: get ? "getter" : "method", entry: entryOf(body) });
      }
    }
  }
  return members;
}

function keysOf(value: object, classes: Set<unknown>): string[] {
  if (typeof value === "function") {
    return Object.getOwnPropertyNames(value).filter((key) => !["prototype", "arguments", "caller"].includes(key));
  }
  // The methods of an exported class are tested on instances of their own.
  if (classes.has(value.constructor)) return [];
  const inherited = prototypeMembers(Object.getPrototypeOf(value)).filter((member) => member.form === "method");
  return [...Object.keys(value), ...inherited.map((member) => member.name)];
}

/** Puts a function's own name before its aliases. */
function aliasRank(holder: Members, key: string): number {
  try {
    return key === "default" ? 2 : Number(Object(holder[key]).name !== key);
  } catch {
    return 1;
  }
}

export function listExports(exports: unknown): Exported[] {
  // Whatever a module exports by name is public, but a function or class that is the whole export has its own secrets.
  const isModule = typeof exports !== "function";
  const found: Exported[] = [];
  const seen = new Set<unknown>();
  const classes = new Set<unknown>();
  let nested = 0;
  // Breadth first, so that each thing is known by its shortest path.
  const queue: [unknown, string[]][] = [[exports, []]];
  for (const [value, path] of queue) {
    if (seen.has(value)) continue;
    if (path.length > 1 && typeof value === "function" && ++nested > maxMembers) break;
    seen.add(value);
    if (typeof value === "function") {
      const fn = value as AnyFunction;
      const members = isClass(fn) ? prototypeMembers(fn.prototype) : undefined;
      if (members) classes.add(fn);
      found.push({ path, name: String(fn.name), form: members ? "class" : "function", entry: entryOf(fn), members });
    } else if (!isObject(value) || Array.isArray(value) || ArrayBuffer.isView(value)) {
      continue;
    }
    if (path.length >= maxDepth) continue;
    const keys = keysOf(value as object, classes).filter(
      (key) => (path.length === 0 && isModule) || !key.startsWith("_"),
    );
    for (const key of keys.sort((a, b) => aliasRank(value as Members, a) - aliasRank(value as Members, b))) {
      try {
        const member = (value as Members)[key];
        // What an instance or a class holds, such as its client, is not the module's API.
        const isHolder = path.length === 0 || (isObject(value) && value.constructor === Object);
        if (typeof member === "function" || isHolder) queue.push([member, [...path, key]]);
      } catch {
        // A getter that throws exports nothing.
      }
    }
  }
  return found;
}
