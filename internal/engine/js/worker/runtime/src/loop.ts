// Tells when the real event loop has nothing left to do, so that only a virtual timer can make progress.
import { createRequire } from "node:module";
import { bridge, original, realGlobal, realProcess } from "./bridge.ts";
import { adjust } from "./effects.ts";

/** How long to wait, in milliseconds, for an event loop that a package may be holding open. */
const maxWait = 2000;

const realImmediate = original(realGlobal, "setImmediate");
const realInterval = original(realGlobal, "setInterval");
const realClear = original(realGlobal, "clearInterval");
const realNow = Date.now;

let onIdle: (() => void) | undefined;
let isHeldOpen = false;
let waiting: { resolve: () => void; ticks: number } | undefined;
/** Counts the work under way that the event loop does not show, such as that of another process. */
let unseen = 0;

/** Resolves once the promise jobs that are now queued have run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => realImmediate(resolve));
}

/** Keeps the loop from being idle until some work ends. onStall is called while that takes long. */
export async function holdFor<T>(work: Promise<T>, onStall = () => {}): Promise<T> {
  const holder = realInterval(onStall, maxWait);
  unseen++;
  try {
    return await work;
  } finally {
    unseen--;
    realClear(holder);
  }
}

/** Keeps the pipes and ports of a runner and of packages from holding the event loop open. */
export function releaseHandles(): void {
  const handles: { unref?: () => void }[] = Reflect.get(realProcess, "_getActiveHandles")?.() ?? [];
  for (const handle of [...handles, realProcess.channel]) handle?.unref?.();
  heldWhenIdle = heldObjects?.().length ?? 0;
}

/** Bun's runner never lets the loop end. Work that is under way shows there as objects that the runtime holds on to. */
const heldObjects: (() => unknown[]) | undefined =
  bridge && "Bun" in realGlobal ? createRequire(process.execPath)("bun:jsc").getProtectedObjects : undefined;
let heldWhenIdle = 0;

function pollForIdle(count: () => number, resolve: () => void): void {
  // Nothing tells an object that is held for good from slow work.
  const patience = realNow() + maxWait / 4;
  const look = (quietTurns: number) => {
    if (onIdle !== resolve) return;
    const held = count();
    heldWhenIdle = realNow() > patience ? held : Math.min(heldWhenIdle, held);
    if (quietTurns >= 2) resolve();
    else realImmediate(look, unseen === 0 && held === heldWhenIdle ? quietTurns + 1 : 0);
  };
  realImmediate(look, 0);
}

export function watchEventLoop(): void {
  realProcess.removeAllListeners("beforeExit").on("beforeExit", () => onIdle && realImmediate(onIdle));
  // One timer watches every wait, as setting one for each would cost more than most plans do.
  realInterval(() => {
    if (waiting === undefined || unseen > 0 || ++waiting.ticks < 2) return;
    isHeldOpen = true;
    waiting.resolve();
  }, maxWait).unref();
  // Bun holds no object for these.
  for (const name of heldObjects ? Object.keys(Object.getPrototypeOf(crypto.subtle)) : []) {
    adjust<Promise<unknown>>(crypto.subtle, name, (work) => holdFor(work));
  }
}

/** Has a function called once the loop is idle. With none, it ends the wait. */
export function whenIdle(resolve: (() => void) | undefined): void {
  onIdle = resolve;
  if (resolve && heldObjects) pollForIdle(() => heldObjects().length, resolve);
}

/** Resolves once all the work that is under way, apart from timers, has ended. */
export async function untilIdle(): Promise<void> {
  if (isHeldOpen) return nextTurn();
  await new Promise<void>((resolve) => {
    whenIdle(resolve);
    waiting = { resolve, ticks: 0 };
  });
  onIdle = waiting = undefined;
}
