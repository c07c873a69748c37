// Records the calls that arrive at the file's functions, as far as a plan could make them again.
import { isAbsolute } from "node:path";
import { types } from "node:util";
import { callers } from "./callers.ts";
import { scalar } from "./encode.ts";
import { type Config, isObject, opaque, type Value } from "./wire.ts";

/** The calls to one function that are looked at, and those of them that are recorded. */
const mostLooks = 300;
const mostRecorded = 30;
/** A printed test of more steps, or with an argument of more parts, is too long to read. */
const mostSteps = 6;
const mostParts = 60;

interface Call {
  entry: number;
  args: Value[];
}

const isWhole = (value: Value): boolean =>
  value.k !== "opaque" && (value.i ?? []).every(isWhole) && (value.f ?? []).every(({ v }) => isWhole(v));

export class Sightings {
  /** The calls that each object has had from outside the file, its constructor's first. */
  private readonly histories = new WeakMap<object, Call[]>();
  /** The constructors that could not yet name their objects. */
  private unborn: [self: () => unknown, Call][] = [];
  private readonly looks = new Map<number, number>();
  private readonly recorded = new Map<number, Set<string>>();
  private parts = 0;

  constructor(
    private readonly config: Config,
    private readonly write: (line: object) => void,
  ) {}

  note(entry: number, self: () => unknown, given: unknown[]): void {
    const looks = (this.looks.get(entry) ?? 0) + 1;
    this.looks.set(entry, looks);
    if (looks > mostLooks) return;
    this.unborn = this.unborn.filter(([other, call]) => this.historyOf(other, call) === undefined);
    this.parts = 0;
    const call = { entry, args: given.map((arg) => this.input(arg)) };
    // The first is the function itself, and the runtime's own, such as map, have no path.
    const [, caller] = callers(this.config).filter((file) => isAbsolute(file));
    const history = this.historyOf(self, call, caller !== this.config.file);
    if (history === undefined) this.unborn.push([self, call]);
    const calls = history?.at(-1) === call ? history : [call];
    const text = JSON.stringify(calls);
    const recorded = this.recorded.get(entry) ?? new Set();
    this.recorded.set(entry, recorded);
    if (recorded.size >= mostRecorded || recorded.has(text)) return;
    recorded.add(text);
    const isRepeatable = calls.length <= mostSteps && calls.every(({ args }) => args.every(isWhole));
    this.write({ entry, digest: text, calls: isRepeatable ? calls : [] });
  }

  /** Adds a call to its object's history, and returns that. It returns undefined if the object is not made yet. */
  private historyOf(self: () => unknown, call: Call, isFromOutside = false): Call[] | undefined {
    let object: unknown;
    try {
      object = self();
    } catch {
      return undefined;
    }
    // A function that is called on its module, or on a plain object, has no history.
    if (!isObject(object) || isPlain(object) || object === globalThis) return [];
    const history = this.histories.get(object) ?? [];
    this.histories.set(object, history);
    if (history.length === 0 || (isFromOutside && history.length <= mostSteps)) history.push(call);
    return history;
  }

  private input(value: unknown): Value {
    if (++this.parts > mostParts) return opaque;
    const simple = scalar(value);
    if (simple || !isObject(value) || types.isProxy(value)) return simple ?? opaque;
    const all = (values: Iterable<unknown>) => [...values].slice(0, mostParts).map((item) => this.input(item));
    if (Array.isArray(value)) return { k: "list", i: all(value) };
    if (types.isSet(value)) return { k: "set", i: all(value) };
    if (types.isMap(value)) return { k: "map", n: "Map", i: all([...value].flat()) };
    const [made, ...later] = this.histories.get(value) ?? [];
    if (made && later.length === 0) return { k: "make", n: String(made.entry), i: made.args };
    if (!isPlain(value)) return opaque;
    // Reading an accessor would run the test's code.
    const fields = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(
      ([, { value, get }]) => value !== undefined || get,
    );
    return { k: "record", f: fields.map(([n, { value, get }]) => ({ n, v: get ? opaque : this.input(value) })) };
  }
}

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
