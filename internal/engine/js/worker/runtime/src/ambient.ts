// The dependencies that need no import: the environment, the clock, randomness, the console, fetch and the process's events.
import { realProcess } from "./bridge.ts";
import { initiator } from "./callers.ts";
import { replaceClock, setClockPhase, shiftClock } from "./clock.ts";
import { countOutput, refuseWhileLoading } from "./effects.ts";
import { replaceEntropy } from "./entropy.ts";
import { replaceEnvironment } from "./environment.ts";
import { applyLocale } from "./locale.ts";
import { disguiseMachine } from "./machine.ts";
import { consult, session } from "./session.ts";
import type { AnyFunction, Config, Machine } from "./wire.ts";

/** The handlers that the project's modules have set, as they loaded, for the end of the process. */
export const exitHandlers: AnyFunction[] = [];

function replaceGlobal(holder: object, path: string, unmocked: AnyFunction): void {
  const replacement = (...args: unknown[]) => ((consult(`global:${path}`) ?? unmocked) as AnyFunction)(...args);
  Reflect.set(holder, path.slice(path.lastIndexOf(".") + 1), replacement);
}

/** A handler would run once the test's mocks are gone, so a test mocks its registration. */
function replaceRegistrations(config: Config): void {
  const register = (event: unknown, handler: unknown) => {
    const isFinal = session.loading && (event === "exit" || event === "beforeExit");
    // A package's own tidying up is no concern of the project's tests.
    if (isFinal && initiator(config) === "project") exitHandlers.push(handler as AnyFunction);
    return process;
  };
  for (const name of ["on", "once", "addListener", "prependListener", "prependOnceListener"]) {
    replaceGlobal(process, `process.${name}`, register);
  }
  replaceGlobal(process, "process.removeAllListeners", () => process);
  replaceGlobal(FinalizationRegistry.prototype, "FinalizationRegistry.prototype.register", () => {});
}

/** Makes the machine the one that this worker stands for. A runner can go on working in it. */
export function imitateMachine(config: Config): void {
  applyLocale(process.env.LC_ALL ?? "");
  replaceClock();
  setClockPhase(true);
  replaceEnvironment(config);
  disguiseMachine();
}

/** The runtime notices a new zone only on its own object. */
const realVariables = realProcess.env;

export function travel({ zone, locale, clockShift }: Machine): void {
  if (realVariables.TZ !== zone) realVariables.TZ = zone;
  applyLocale(locale);
  shiftClock(clockShift);
}

export function replaceAmbient(config: Config): void {
  replaceEntropy();
  replaceRegistrations(config);
  const realRandom = Math.random;
  Math.random = () => (consult("random") as number | undefined) ?? realRandom();
  for (const level of ["log", "info", "warn", "error", "debug"]) {
    replaceGlobal(console, `console.${level}`, (first) => countOutput(typeof first === "string" ? first.length : 0));
  }
  // A runner's DOM may have none, and then no test can mock it.
  if (!("fetch" in globalThis)) return;
  const answering = globalThis.fetch as AnyFunction;
  replaceGlobal(globalThis, "fetch", async (url) => {
    refuseWhileLoading("network", "fetch", url);
    throw new TypeError("fetch failed");
  });
  const mocked = globalThis.fetch as AnyFunction;
  // What the project's mock server lets through meets the guards on sockets.
  if (config.answersRequests)
    Reflect.set(globalThis, "fetch", (...args: unknown[]) => (session.isAtDoor ? answering : mocked)(...args));
}
