// Turns results into Values. What is encoded here is what the printer asserts, and nothing more.
import { types } from "node:util";
import { session } from "./session.ts";
import { type Field, isObject, isThenable, type Members, opaque, tempFolder, type Value } from "./wire.ts";

const maxOutlinedText = 120;
const loneSurrogate = /\p{Surrogate}/u;

/** Set from the configuration as the worker starts. */
export const limits = { text: 0, depth: 0, parts: 0, yields: 0 };

export const encoding = {
  strict: false,
  hidden: new Set<string>(),
  views: [] as [mark: string, keys: string[]][],
  /** The folders and the name of this machine, which no test may spell out. */
  folders: [] as string[],
  /** Returns the name of the sentinel that a value is. */
  sentinel: (_value: unknown): string | undefined => undefined,
};

/** The fake objects of the running plan. */
export const stubs = new WeakSet<object>();

function text(value: string): Value {
  const portable = session.folder === "" ? value : value.replaceAll(session.folder, tempFolder);
  if (portable.length > limits.text || loneSurrogate.test(portable)) return opaque;
  return encoding.folders.some((folder) => portable.includes(folder)) ? opaque : { k: "str", t: portable };
}

/** Encodes the opening of a text that is too long for a test to spell out. */
function opening(value: string): Value {
  const start = text(/^[\s\S]{20,80}?(?=\n)|^[\s\S]{0,60}/.exec(value)?.[0] ?? "");
  return encoding.strict || start === opaque ? opaque : { ...start, n: "opening" };
}

/** Encodes a primitive or a date, and returns undefined for anything else. */
export function scalar(value: unknown): Value | undefined {
  switch (typeof value) {
    case "string":
      return text(value);
    case "number":
      if (Object.is(value, -0)) return { k: "float", t: "-0" };
      return { k: Number.isSafeInteger(value) ? "int" : "float", t: String(value) };
    case "boolean":
      return { k: "bool", t: String(value) };
    case "bigint":
      return String(value).length > limits.text ? opaque : { k: "int", t: String(value), n: "bigint" };
    case "undefined":
      return { k: "undefined" };
    case "symbol":
      return opaque;
    case "function":
      return { k: "opaque", n: "function" };
  }
  if (value === null) return { k: "null" };
  if (!(value instanceof Date)) return undefined;
  return /^\d{4}-/.test(value.toJSON() ?? "") ? { k: "time", t: value.toISOString().replace(".000Z", "Z") } : opaque;
}

export function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}

function className(value: object): string {
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return typeof name === "string" ? name : "";
}

function byJSON(a: unknown, b: unknown): number {
  return JSON.stringify(a) < JSON.stringify(b) ? -1 : 1;
}

/** Lists an instance's public fields and getters. */
function publicKeys(value: object): string[] {
  const keys = Object.keys(value);
  let prototype: object | null = Object.getPrototypeOf(value);
  for (; prototype && prototype !== Object.prototype; prototype = Object.getPrototypeOf(prototype)) {
    for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (member.get && !keys.includes(key)) keys.push(key);
    }
  }
  return keys.filter((key) => !key.startsWith("_") && !encoding.hidden.has(key));
}

function ownText(value: object): string | undefined {
  if (value.toString === Object.prototype.toString || typeof value.toString !== "function") return undefined;
  return text(String(value)).t ?? "";
}

class Encoder {
  private parts = 0;
  private readonly open: object[] = [];
  private instances = 0;

  private characters = 0;

  constructor(
    private readonly everyField: boolean,
    private readonly depth: number,
  ) {}

  get overflowed(): boolean {
    return this.parts > limits.parts || this.characters > limits.text;
  }

  value(value: unknown): Value {
    if (++this.parts > limits.parts) return opaque;
    const sentinel = encoding.sentinel(value);
    if (sentinel !== undefined) return { k: "ref", n: sentinel };
    const isLong =
      typeof value === "string" && value.length > (this.depth < limits.depth ? maxOutlinedText : limits.text);
    const simple = isLong ? opening(value) : scalar(value);
    this.characters += simple?.t?.length ?? 0;
    if (simple || !isObject(value)) return simple ?? opaque;
    if (this.open.includes(value) || this.open.length > this.depth) return opaque;
    this.open.push(value);
    try {
      return this.object(value);
    } catch {
      return opaque; // A getter or a toString threw.
    } finally {
      this.open.pop();
    }
  }

  private items(values: Iterable<unknown>): Value[] {
    const items: Value[] = [];
    for (const item of values) {
      if (this.overflowed) break;
      items.push(this.value(item));
    }
    return items;
  }

  private fields(value: Members, keys: string[]): Field[] {
    return keys.map((n) => ({ n, v: this.value(value[n]) }));
  }

  private object(value: Members): Value {
    const name = className(value);
    if (Array.isArray(value)) {
      // A match or an array with holes equals no literal under strict comparison.
      const plain = name === "Array" && value.length <= limits.parts && Object.keys(value).length === value.length;
      return { k: "list", i: this.items(value), n: plain ? undefined : "partial" };
    }
    if (value instanceof Uint8Array) {
      if (value.length > limits.parts) return opaque;
      return { k: "bytes", n: name === "Buffer" ? name : "Uint8Array", t: String.fromCharCode(...value) };
    }
    if (ArrayBuffer.isView(value) && Symbol.iterator in value) {
      return { k: "list", n: name, i: this.items(value as Iterable<unknown>) };
    }
    if (name === "Set" && value instanceof Set) return whole({ k: "set", i: this.items(value).sort(byJSON) });
    if (name === "Map" && value instanceof Map) {
      const entries = this.items(value).map((entry) => entry.i ?? [opaque, opaque]);
      return whole({ k: "map", n: "Map", i: entries.sort(byJSON).flat() });
    }
    if (value instanceof RegExp) return { k: "regex", t: value.source, n: value.flags };
    if (isError(value)) return this.error(value, name);
    if (isThenable(value) || (typeof value.next === "function" && Symbol.iterator in value)) return opaque;
    const view = encoding.views.find(([mark]) => typeof value[mark] === "symbol");
    if (view) return { k: "object", f: known(this.fields(value, view[1])) };
    return name === "Object" || name === "" ? this.record(value, name) : this.instance(value, name);
  }

  private record(value: Members, name: string): Value {
    // Reading an accessor could have an effect that the test, which need not read it, would not have.
    const all = Object.keys(value);
    const data = all.filter((key) => !Object.getOwnPropertyDescriptor(value, key)?.get);
    const keys = data.filter((key) => encoding.strict || value[key] !== undefined);
    if (keys.some((key) => key === "__proto__" || text(key).t !== key)) return opaque;
    const fields = this.fields(value, keys);
    const exotic =
      data.length < all.length || Object.getOwnPropertySymbols(value).length > 0 || (encoding.strict && name === "");
    if (!exotic && !stubs.has(value) && !fields.some((field) => field.v.n === "function"))
      return { k: "record", f: fields };
    // An object of methods shows itself by its data, if it has any.
    return known(fields).length > 0 ? { k: "object", f: known(fields) } : opaque;
  }

  private instance(value: Members, name: string): Value {
    const top = this.open.length === 1;
    if (this.instances > 1 || name === "AbortSignal" || name === "Timer") return opaque;
    if (value instanceof URL)
      return top ? { k: "object", n: name, t: ownText(value) } : this.some(value, name, ["href"]);
    // These are known by name, since naming their classes makes Node load its HTTP client.
    if (name === "Response" && "ok" in value) return this.some(value, name, ["status"]);
    if (name === "Request" && "bodyUsed" in value) return this.some(value, name, ["method", "url"]);
    const shown = top && !this.everyField ? ownText(value) : undefined;
    if (shown === "") return { k: "object", n: name };
    if (shown !== undefined) return { k: "object", n: name, t: shown };
    const encoded = this.some(value, name, publicKeys(value));
    if (!top) return encoded.f?.length ? encoded : opaque;
    // The fields are read first, as a test reads them, since toString may fill a cache among them.
    encoded.t = this.everyField ? ownText(value) : undefined;
    if (encoded.t !== undefined) encoded.f = encoded.f?.filter((field) => !holdsInstance(field.v));
    return encoded;
  }

  private some(value: Members, name: string, keys: string[]): Value {
    this.instances++;
    try {
      const fields = known(this.fields(value, keys)).filter((field) => field.v.k !== "undefined");
      return { k: "object", n: this.open.length === 1 ? name : undefined, f: fields };
    } finally {
      this.instances--;
    }
  }

  private error(error: Error, name: string): Value {
    const own = error as unknown as Members;
    const fromSystem = typeof own.errno === "number" || String(own.code).startsWith("ERR_");
    const keys = fromSystem ? ["code"] : Object.keys(own).filter((key) => key !== "message" && key !== "stack");
    const fields = keys
      .filter((key) => !key.startsWith("_") && !encoding.hidden.has(key))
      .map((n) => ({ n, v: own[n] === undefined ? opaque : (scalar(own[n]) ?? opaque) }));
    const shown = known(fields).sort((a, b) => Number(b.n === "name") - Number(a.n === "name"));
    // With a name among its fields, the printer matches an error part by part and does not rebuild it.
    const rebuilt = shown.length === 0 && keys.length === 0 && error.cause === undefined && name in globalThis;
    if (!rebuilt && !fromSystem && !keys.includes("name")) shown.unshift({ n: "name", v: text(String(error.name)) });
    return { k: "error", n: name, t: text(String(error.message)).t, f: shown };
  }
}

function known(fields: Field[]): Field[] {
  return fields.filter((field) => field.v.k !== "opaque");
}

function holds(value: Value, accepts: (part: Value) => boolean): boolean {
  return accepts(value) || !!value.i?.some((v) => holds(v, accepts)) || !!value.f?.some((f) => holds(f.v, accepts));
}

function holdsInstance(value: Value): boolean {
  return holds(value, (part) => part.k === "object");
}

/** Sets and maps are compared whole or not at all. */
function whole(value: Value): Value {
  return holds(value, (part) => ["opaque", "object", "error"].includes(part.k) || part.n === "partial")
    ? opaque
    : value;
}

/**
 * Encodes a value, or the outer levels of a large one. An instance that has its own string form shows its fields too
 * only with everyField.
 */
export function encode(value: unknown, everyField = false): Value {
  for (const depth of [limits.depth, 1, 0]) {
    const encoder = new Encoder(everyField, depth);
    const encoded = encoder.value(value);
    if (!encoder.overflowed) return encoded;
  }
  return opaque;
}
