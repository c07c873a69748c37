// Timers run on virtual time, so that waiting costs nothing. They fire only while a plan waits for a promise.
import { createRequire } from "node:module";
import { bridge, original, realProcess } from "./bridge.ts";
import { consult, session } from "./session.ts";
import { type AnyFunction, isObject } from "./wire.ts";

const maxFirings = 200;
/** How long to wait, in milliseconds, for an event loop that a package may be holding open. */
const maxWait = 2000;
/** A longer delay than this is a runner's own time limit, and nothing that a module awaits as it loads. */
const longestAwaited = 10_000;
const realGlobal = (bridge?.global ?? globalThis) as typeof globalThis;
const realImmediate = original(realGlobal, "setImmediate");
const realInterval = original(realGlobal, "setInterval");
const realClear = original(realGlobal, "clearInterval");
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

/** Resolves once the promise jobs that are now queued have run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => realImmediate(resolve));
}

let onIdle: (() => void) | undefined;
let isHeldOpen = false;
let waiting: { resolve: () => void; ticks: number } | undefined;
/** The imports that a runner is working on, perhaps in another process. */
let loads = 0;

function watchEventLoop(): void {
  // With no real timers, an empty event loop means that nothing but a virtual one can make progress.
  realProcess.removeAllListeners("beforeExit").on("beforeExit", () => onIdle && realImmediate(onIdle));
  // One timer watches every wait, as setting one for each would cost more than most plans do.
  realInterval(() => {
    if (waiting === undefined || loads > 0 || ++waiting.ticks < 2) return;
    isHeldOpen = true;
    waiting.resolve();
  }, maxWait).unref();
}

/** Keeps the pipes and ports of a runner and of packages from holding the event loop open. */
export function releaseHandles(): void {
  const handles: { unref?: () => void }[] = Reflect.get(realProcess, "_getActiveHandles")?.() ?? [];
  for (const handle of [...handles, realProcess.channel]) handle?.unref?.();
}

/** Holds the event loop open for a runner's import. If that stalls, a module may be awaiting a virtual timer. */
export async function whileLoaderWorks<T>(module: Promise<T>): Promise<T> {
  const isAwaited = (timer: Timer) => session.loading && !timer.repeats && timer.delay <= longestAwaited;
  const holder = realInterval(() => fireNext(pending.filter(isAwaited)), maxWait);
  loads++;
  try {
    return await module;
  } finally {
    loads--;
    realClear(holder);
  }
}

/** Bun's runner never lets the loop end. Work that is under way shows there as promises that the runtime holds on to. */
const heldObjects: (() => unknown[]) | undefined =
  bridge && "Bun" in realGlobal ? createRequire(process.execPath)("bun:jsc").getProtectedObjects : undefined;
const heldPromises = (): number => heldObjects?.().filter((held) => held instanceof Promise).length ?? 0;
let heldWhenIdle = Number.POSITIVE_INFINITY;

function awaitIdle(resolve: () => void): void {
  onIdle = resolve;
  if (heldObjects === undefined) return;
  const look = (quietTurns: number) => {
    if (onIdle !== resolve) return;
    const held = heldPromises();
    heldWhenIdle = Math.min(heldWhenIdle, held);
    if (quietTurns >= 2) resolve();
    else realImmediate(look, loads === 0 && held === heldWhenIdle ? quietTurns + 1 : 0);
  };
  realImmediate(look, 0);
}

/** Resolves once all the work that is under way, apart from timers, has ended. */
export async function untilIdle(): Promise<void> {
  if (isHeldOpen) return nextTurn();
  await new Promise<void>((resolve) => {
    awaitIdle(resolve);
    waiting = { resolve, ticks: 0 };
  });
  onIdle = waiting = undefined;
}

/** Waits for a promise, and fires timers whenever nothing else is left to do. */
export async function settle(promise: PromiseLike<unknown>): Promise<unknown> {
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
      else awaitIdle(resolve);
    });
    onIdle = undefined;
    if (settled) return watched;
    if (fired > maxFirings || !fireNext()) session.stop("looped", "its promise never settles");
  }
}
