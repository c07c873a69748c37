// Turns input Values into the things that they stand for.
import { constant } from "./constants.ts";
import { stubs } from "./encode.ts";
import { placePath } from "./folder.ts";
import type { Program } from "./program.ts";
import { session } from "./session.ts";
import type { AnyFunction, Members, Value } from "./wire.ts";

const maxCalls = 1000;

/** The errors that fakes have thrown, which are the plan's own doing. */
export const plannedErrors = new WeakSet<object>();

export class Builder {
  /** The result of each step so far. */
  readonly results: unknown[] = [];

  constructor(
    private readonly program: Program,
    private readonly fixtures: Members,
  ) {}

  /** Builds a call's arguments. Those omitted at the end are left out, so that arguments.length is the test's. */
  args(values: Value[], variadic: boolean): unknown[] {
    const given = values.slice();
    if (variadic) given.push(...(given.pop()?.i ?? []));
    while (given.at(-1)?.k === "omit") given.pop();
    return this.all(given);
  }

  private all(values: Value[] = []): unknown[] {
    return values.map((value) => this.value(value));
  }

  value(value: Value): unknown {
    const text = value.t ?? "";
    switch (value.k) {
      case "str":
        session.strings.push(text);
        return text;
      case "int":
        return value.n === "bigint" ? BigInt(text) : Number(text);
      case "float":
        return Number(text);
      case "bool":
        return text === "true";
      case "null":
        return null;
      case "undefined":
      case "omit":
        return undefined;
      case "bytes": {
        const bytes = Uint8Array.from(text, (char) => char.charCodeAt(0));
        return value.n === "Buffer" ? Buffer.from(bytes) : bytes;
      }
      case "list":
      case "tuple":
        return this.all(value.i);
      case "set":
        return new Set(this.all(value.i));
      case "map":
        return this.map(value);
      case "record":
      case "stub":
        return this.record(value);
      case "time":
        return new Date(text);
      case "regex":
        return new RegExp(text, value.n);
      case "error":
        return this.error(value);
      case "ref":
        return constant(value.n ?? "", this.program);
      case "make": {
        const maker = this.program.callable(value.n ?? "");
        if (maker.fixtures) return this.fixtures[maker.name];
        return this.program.call(maker, undefined, this.args(value.i ?? [], maker.variadic));
      }
      case "var":
        return this.results[Number(text)];
      case "func":
        return this.fake(value);
      case "path":
        return placePath(value);
    }
    throw new Error(`a value of kind ${value.k} cannot be an input`);
  }

  private map(value: Value): unknown {
    const flat = this.all(value.i);
    const entries: [unknown, unknown][] = [];
    for (let i = 0; i + 1 < flat.length; i += 2) entries.push([flat[i], flat[i + 1]]);
    return value.n === "Map" ? new Map(entries) : Object.fromEntries(entries);
  }

  private record(value: Value): Members {
    const given = (value.f ?? []).filter((field) => field.v.k !== "omit");
    const record = Object.fromEntries(given.map((field) => [field.n, this.value(field.v)]));
    if (value.k === "stub") stubs.add(record);
    return record;
  }

  private error(value: Value): Error {
    const global = (globalThis as Members)[value.n ?? ""];
    const error = new ((typeof global === "function" ? global : Error) as ErrorConstructor)(value.t ?? "");
    plannedErrors.add(error);
    return error;
  }

  private fake(value: Value): AnyFunction {
    const owner = session;
    const replies = value.i ?? [];
    let count = 0;
    const answer = (self: unknown, args: unknown[]): unknown => {
      const reply = replies[Math.min(count++, replies.length - 1)];
      if (reply?.k === "throw") throw this.all(reply.i)[0];
      if (reply?.k === "self") return self;
      if (reply?.k === "echo") return args[Number(reply.t ?? 0)];
      try {
        return reply && this.value(reply);
      } catch (error) {
        // The code under test is not to blame for a maker that fails.
        owner.fail("invalid", `a fake's reply could not be built: ${error}`);
        throw error;
      }
    };
    const answerLater = async (self: unknown, args: unknown[]) => answer(self, args);
    return function (this: unknown, ...args) {
      if (owner.calls.push({ label: value.t ?? "", args }) > maxCalls)
        owner.stop("looped", "it calls a fake without end");
      return value.n === "async" ? answerLater(this, args) : answer(this, args);
    };
  }
}
