// The work that outlives a call: promises that it did not await, timers and exit handlers. In a test it would run
// once the mocks are gone, so the worker runs it while the guards can still see it.
import { isHarmful } from "./effects.ts";
import { nextTurn, untilIdle } from "./loop.ts";
import { aside, consult, Session, session } from "./session.ts";
import { takeTimers } from "./timers.ts";
import type { AnyFunction, Effect } from "./wire.ts";

/** Bounds timers that set others. */
const maxRounds = 5;

async function fire(first: AnyFunction[], more: () => AnyFunction[]): Promise<void> {
  let callbacks = first;
  for (let round = 0; round < maxRounds && callbacks.length > 0; round++) {
    for (const callback of callbacks) {
      try {
        callback();
      } catch {
        // Only what it tries matters, and the guards have noted that.
      }
    }
    await untilIdle();
    callbacks = more();
  }
}

/** Runs callbacks as a real process would, with no mocks, and returns the first effect that they try. */
export async function rehearse(callbacks: AnyFunction[]): Promise<Effect | undefined> {
  if (callbacks.length === 0) return undefined;
  // As in a load, no call is a dependency, so every effect is recorded as one.
  const { effects } = await aside(new Session(true), () =>
    fire(callbacks, () => [...takeTimers(true), ...takeTimers(false)]),
  );
  return effects.find(isHarmful);
}

/** Fake timers may fire more than the worker did, so a test mocks what any of them uses. */
async function fireFakeTimers(): Promise<void> {
  const callbacks = takeTimers(false);
  if (callbacks.length === 0) return;
  const later = new Session(false);
  later.folder = session.folder;
  for (const [id, mock] of session.mocks) later.mocks.set(id, mock);
  await aside(later, () => fire(callbacks, () => takeTimers(false)));
  for (const id of later.used) if (id === "global:fetch" || id.startsWith("import:")) consult(id);
  session.effects.push(...later.effects);
}

/** Ends what the running plan has left, and notes what its test must do about that. */
export async function finishLeftovers(): Promise<void> {
  let { uses } = session;
  if (!session.mocks.has("pending")) {
    await nextTurn();
    if (session.uses > uses) consult("pending");
    uses = session.uses;
  }
  await untilIdle();
  if (session.uses > uses) session.effects.push({ kind: "environment", via: "work that it does not await", on: "" });
  const effect = await rehearse(takeTimers(true));
  if (effect) session.effects.push(effect);
  await fireFakeTimers();
}
