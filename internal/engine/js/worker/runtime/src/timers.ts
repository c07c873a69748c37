// Timers run on virtual time, so that waiting costs nothing. They fire only while a plan waits for a promise.
import { createRequire } from "node:module";
import { bridge, realGlobal } from "./bridge.ts";
import { holdFor, watchEventLoop, whenIdle } from "./loop.ts";
import { consult, session } from "./session.ts";
import { type AnyFunction, isObject } from "./wire.ts";

const maxFirings = 200;
/** A longer delay than this is a runner's own time limit, and nothing that a module awaits as it loads. */
const longestAwaited = 10_000;
let pending: Timer[] = [];
let now = 0;
let count = 0;

class Timer {
  readonly id = ++count;
  due = 0;

  constructor(
    readonly run: () => void,
    readonly delay: number,
    readonly repeats: boolean,
    /** It was set with a function that a module kept as it loaded, which no fake timers replace. */
    readonly real: boolean,
  ) {
    this.refresh();
  }

  refresh(): this {
    cancel(this);
    this.due = now + this.delay;
    pending.push(this);
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

function cancel(timer: unknown): void {
  pending = pending.filter((other) => other !== timer && other.id !== timer);
}

function scheduler(repeats: boolean, real: boolean): AnyFunction {
  const schedule = (callback: unknown, delay?: unknown, ...args: unknown[]): Timer => {
    consult("timers");
    const wait = Number(delay);
    // Runtimes and fake timers disagree on delays that are out of range.
    if (wait > 2 ** 31 - 1) session.fail("invalid", "it sets a timer that is too long");
    return new Timer(() => (callback as AnyFunction)(...args), wait >= 0 ? Math.trunc(wait) : 0, repeats, real);
  };
  const sleep = (delay: unknown, value: unknown) => new Promise((wake) => schedule(wake, delay, value));
  return Object.assign(schedule, { [Symbol.for("nodejs.util.promisify.custom")]: sleep });
}

const whileLoading = { setTimeout: scheduler(false, true), setInterval: scheduler(true, true) };
const whileRunning = { setTimeout: scheduler(false, false), setInterval: scheduler(true, false) };

export function setTimerPhase(loading: boolean): void {
  Object.assign(globalThis, loading ? whileLoading : whileRunning);
}

export function replaceTimers(): void {
  bridge?.cancelTimers();
  for (const [name, target] of Object.entries({ ...whileLoading, clearTimeout: cancel, clearInterval: cancel })) {
    const slot = bridge?.slotOf(realGlobal, name);
    if (slot) slot.target = target;
  }
  watchEventLoop();
  Object.assign(globalThis, { clearTimeout: cancel, clearInterval: cancel });
  // No framework's fake timers reach this module by default, so a test would really wait.
  const promised = createRequire(process.execPath)("node:timers/promises");
  Reflect.set(promised, "setTimeout", async (delay: unknown, value: unknown) => {
    if (Number(delay) > 50) session.effects.push({ kind: "environment", via: "timers/promises", on: `${delay} ms` });
    return value;
  });
  const bun: unknown = Reflect.get(globalThis, "Bun");
  if (isObject(bun)) Reflect.set(bun, "sleep", promised.setTimeout);
}

export function elapsed(): number {
  return now;
}

export function resetTimers(): void {
  pending = [];
  now = 0;
}

function fireNext(among = pending, until = Number.POSITIVE_INFINITY): boolean {
  const timer = among.reduce<Timer | undefined>((first, t) => (first && first.due <= t.due ? first : t), undefined);
  if (!timer || timer.due > until) return false;
  now = timer.due;
  if (timer.repeats) timer.refresh();
  else cancel(timer);
  try {
    timer.run();
  } catch (error) {
    session.fail("invalid", `a timer threw ${error}`);
  }
  return true;
}

/** Advances to the last timer that is now set, as runOnlyPendingTimers does. */
export function runPendingTimers(): void {
  const fake = () => pending.filter((timer) => !timer.real);
  const until = Math.max(...fake().map((timer) => timer.due));
  for (let fired = 0; fireNext(fake(), until); fired++) {
    if (fired > maxFirings) session.stop("looped", "its timers never end");
  }
}

/** Removes the timers that are still set, either the real ones or the others, and returns their callbacks. */
export function takeTimers(real: boolean): (() => void)[] {
  const taken = pending.filter((timer) => timer.real === real);
  pending = pending.filter((timer) => timer.real !== real);
  return taken.map((timer) => timer.run);
}

/** Waits for a runner's import. If that stalls, a module may be awaiting a virtual timer. */
export function whileLoaderWorks<T>(module: Promise<T>): Promise<T> {
  const isAwaited = (timer: Timer) => session.loading && !timer.repeats && timer.delay <= longestAwaited;
  return holdFor(module, () => fireNext(pending.filter(isAwaited)));
}

/** Waits for a promise, and fires timers whenever nothing else is left to do. */
export async function settle(promise: PromiseLike<unknown>, mostFirings = maxFirings): Promise<unknown> {
  const watched = Promise.resolve(promise);
  let settled = false;
  let wake = () => {};
  const finish = () => {
    settled = true;
    wake();
  };
  watched.then(finish, finish);
  for (let fired = 0; ; fired++) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (settled) resolve();
      else whenIdle(resolve);
    });
    whenIdle(undefined);
    if (settled) return watched;
    if (fired > mostFirings || !fireNext()) session.stop("looped", "its promise never settles");
  }
}
