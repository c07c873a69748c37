// What the preloaded script hands to a worker that lives in the project's runner. Such a worker may have a realm of
// its own, in which process and the timers are the runner's imitations.
import type { AnyFunction, Config } from "./wire.ts";

/** The place behind a function that packages may have kept since before the worker began. */
export interface Slot {
  readonly real: AnyFunction;
  /** What stands in the real one's place, and calls the target. */
  front?: AnyFunction;
  target: AnyFunction;
}

export interface Bridge {
  config: Config;
  process: NodeJS.Process;
  global: object;
  slotOf(holder: unknown, name: string): Slot | undefined;
  /** Cancels the timers that the runner and its set-up files have set. */
  cancelTimers(): void;
}

declare const $bridge: Bridge | undefined;

/** This is undefined in a worker that has a process to itself. */
export const bridge = typeof $bridge === "undefined" ? undefined : $bridge;

export const realProcess = bridge?.process ?? process;
export const realGlobal = (bridge?.global ?? globalThis) as typeof globalThis;

/** Returns a function as the runtime made it. Without a bridge, that holds only until the guards are put on. */
export function original<T extends object, K extends keyof T & string>(holder: T, name: K): T[K] {
  return (bridge?.slotOf(holder, name)?.real ?? holder[name]) as T[K];
}
