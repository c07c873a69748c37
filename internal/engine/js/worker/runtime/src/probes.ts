// The object that rewritten code calls as $assay. It imports nothing that has an effect, so that a project's own
// tests can run against it too.
import { type AnyFunction, isObject, type Members } from "./wire.ts";

/** Where the project made an error. */
export interface Origin {
  site: string;
  line: number;
}

/** A top-level variable, or an imported object that its file assigns to. See rewrite/watch.go. */
export type Variable = [
  name: string,
  read: () => unknown,
  kind: "public" | "private" | "cache" | "imported",
  assign?: (value: unknown) => void,
];

// The operands are typed as numbers only to satisfy the compiler.
function holds(op: string, a: number, b: number): boolean {
  switch (op) {
    case "===":
      return a === b;
    case "!==":
      return a !== b;
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
  }
  // biome-ignore lint/suspicious/noDoubleEquals: this evaluates the user's own loose comparison
  return (a == b) === (op === "==");
}

function calculate(op: string, a: number, b: number): number {
  switch (op) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
  }
  return a % b;
}

/** A set of small integers that is emptied in constant time. */
class Marks {
  list: number[] = [];
  private readonly stamps: Uint32Array;
  private stamp = 1;

  /** It is told of each number as that joins the set. */
  onAdd: ((id: number) => void) | undefined;

  constructor(size: number) {
    this.stamps = new Uint32Array(size + 1);
  }

  has(id: number): boolean {
    return this.stamps[id] === this.stamp;
  }

  add(id: number): void {
    if (this.stamps[id] !== this.stamp) {
      this.stamps[id] = this.stamp;
      this.list.push(id);
      this.onAdd?.(id);
    }
  }

  take(): number[] {
    const taken = this.list;
    this.list = [];
    this.stamp++;
    return taken;
  }
}

export class Probes {
  readonly hits: Marks;
  readonly infected: Marks;
  readonly origins = new WeakMap<object, Origin>();
  /** Each of these empties a cache of the file that is loading. */
  resets: (() => void)[] = [];
  /** The mutant that is on. A site that has no mutant passes 0, so "none" is -1. */
  mutant = -1;
  steps = Number.POSITIVE_INFINITY;
  /** The last probe that fired in the file under test. */
  last = -1;
  /** The left operand of the logical operator that has just stopped short. */
  held: unknown;
  trace: ((site: number, op: string, left: unknown, right: unknown) => void) | undefined;
  traceCall: ((site: number, name: string, receiver: unknown, args: unknown[]) => void) | undefined;

  constructor(
    probes: number,
    mutants: number,
    private readonly ownProbes = probes,
  ) {
    this.hits = new Marks(probes);
    this.infected = new Marks(mutants);
  }

  protected overrun(): void {}

  state(_visible: boolean, _foreign?: boolean): void {}

  /** A function of the file under test is about to use a cache. */
  cached(): void {}

  /** A file has loaded, and lists its top-level variables. */
  watch(_file: string, _variables: Variable[]): void {}

  /** A method is about to change private fields, which nothing else can see. */
  alters(_object: unknown): void {}

  /** A function loads a module, which is work that the event loop may not show. */
  importing<T>(module: Promise<T>): Promise<T> {
    return module;
  }

  imported(_id: string, holder: unknown, member: string | undefined): unknown {
    if (member === undefined) return holder;
    const method = (holder as Members)[member];
    return typeof method === "function" ? (...args: unknown[]) => Reflect.apply(method, holder, args) : method;
  }

  hit(id: number): void {
    this.hits.add(id);
    if (id < this.ownProbes) this.last = id;
  }

  enter(id: number): void {
    this.hit(id);
    this.tick();
  }

  tick(cost = 1): void {
    this.steps -= cost;
    if (this.steps < 0) this.overrun();
  }

  on(mutant: number): boolean {
    this.infect(mutant);
    return mutant === this.mutant;
  }

  private infect(mutant: number): void {
    if (mutant !== 0) this.infected.add(mutant);
  }

  test(probe: number, forcedTrue: number, forcedFalse: number, value: unknown): unknown {
    this.hits.add(value ? probe : probe + 1);
    this.infect(value ? forcedFalse : forcedTrue);
    if (this.mutant === forcedTrue) return true;
    return this.mutant === forcedFalse ? false : value;
  }

  goesOn(op: string, probe: number, mutant: number, left: unknown): boolean {
    let onward = op === "&&" ? !!left : op === "||" ? !left : left === null || left === undefined;
    if (this.on(mutant)) onward = op === "&&" ? !left : !!left;
    if (onward) this.hits.add(probe);
    else this.held = left;
    return onward;
  }

  /** The mutants' operators follow the operands. With two, the first moves the boundary. The last always negates. */
  compare(op: string, site: number, mutant: number, a: number, b: number, first: string, second?: string): boolean {
    if (site !== 0) this.trace?.(site, op.slice(0, 2), a, b);
    if (mutant === 0) return holds(op, a, b);
    if (this.mutant === mutant) return holds(first, a, b);
    if (second && this.mutant === mutant + 1) return holds(second, a, b);
    // Negation always changes the result. Moving a boundary does so only for operands that may be equal.
    this.infected.add(second ? mutant + 1 : mutant);
    if (second && (a === b || typeof a !== typeof b || typeof a === "object")) this.infected.add(mutant);
    return holds(op, a, b);
  }

  compute(op: string, mutant: number, a: number, b: number, other: string): number {
    if (mutant === this.mutant) return calculate(other, a, b);
    const result = calculate(op, a, b);
    if (mutant !== 0 && !this.infected.has(mutant)) {
      const numeric = typeof a === "number" && typeof b === "number";
      if (!numeric || !Object.is(result, calculate(other, a, b))) this.infected.add(mutant);
    }
    return result;
  }

  not(mutant: number, value: unknown): unknown {
    return this.on(mutant) ? value : !value;
  }

  sign(op: string, mutant: number, value: number): number {
    return (op === "-") !== this.on(mutant) ? -value : +value;
  }

  optional(mutant: number, value: unknown): unknown {
    if ((value === null || value === undefined) && this.on(mutant)) throw new TypeError("Cannot read properties");
    return value;
  }

  among(firstSite: number, subject: unknown, labels: unknown[]): unknown {
    for (let i = 0; this.trace && i < labels.length; i++) this.trace(firstSite + i, "==", subject, labels[i]);
    return subject;
  }

  within(site: number, key: PropertyKey, table: object): boolean {
    this.trace?.(site, "in", key, table);
    return key in table;
  }

  key(site: number, table: unknown, key: unknown): unknown {
    if (this.trace && isObject(table) && !Array.isArray(table) && !ArrayBuffer.isView(table)) {
      this.trace(site, "in", key, table);
    }
    return key;
  }

  /** Looks a method up now, as the original call would, and calls it once the arguments are evaluated. */
  method(site: number, mutant: number, receiver: unknown, name: string, swap: string): AnyFunction {
    const mutated = mutant === this.mutant;
    if (mutated && swap === "") return () => receiver;
    // Bun's own message would quote the next line.
    if (receiver == null) throw new TypeError(`Cannot read properties of ${receiver} (reading '${name}')`);
    const method = (receiver as Members)[mutated ? swap : name];
    return (...args) => {
      if (typeof method !== "function") throw new TypeError(`${name} is not a function`);
      if (site !== 0) this.traceCall?.(site, name, receiver, args);
      const result = Reflect.apply(method, receiver, args);
      if (swap !== "" || typeof result !== "string" || result !== receiver) this.infect(mutant);
      return result;
    };
  }

  error(site: string, line: number, error: unknown): unknown {
    if (isObject(error) && !this.origins.has(error)) this.origins.set(error, { site, line });
    return error;
  }
}
