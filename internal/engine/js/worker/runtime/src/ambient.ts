// The dependencies that need no import: the environment, the clock, randomness, the console, fetch and the process's events.
import { replaceClock } from "./clock.ts";
import { countOutput, refuseWhileLoading } from "./effects.ts";
import { replaceEntropy } from "./entropy.ts";
import { replaceEnvironment } from "./environment.ts";
import { applyLocale } from "./locale.ts";
import { consult, session } from "./session.ts";
import type { AnyFunction, Config } from "./wire.ts";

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
    if (isFinal && new Error().stack?.includes(config.bundle)) exitHandlers.push(handler as AnyFunction);
    return process;
  };
  for (const name of ["on", "once", "addListener", "prependListener", "prependOnceListener"]) {
    replaceGlobal(process, `process.${name}`, register);
  }
  replaceGlobal(process, "process.removeAllListeners", () => process);
  replaceGlobal(FinalizationRegistry.prototype, "FinalizationRegistry.prototype.register", () => {});
}

export function replaceAmbient(config: Config): void {
  applyLocale();
  replaceClock();
  replaceEntropy();
  replaceEnvironment(config);
  replaceRegistrations(config);
  const realRandom = Math.random;
  Math.random = () => (consult("random") as number | undefined) ?? realRandom();
  for (const level of ["log", "info", "warn", "error", "debug"]) {
    replaceGlobal(console, `console.${level}`, (first) => countOutput(typeof first === "string" ? first.length : 0));
  }
  replaceGlobal(globalThis, "fetch", async (url) => {
    refuseWhileLoading("network", "fetch", url);
    throw new TypeError("fetch failed");
  });
}
