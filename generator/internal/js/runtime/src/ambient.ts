// The dependencies that need no import: the environment, the clock, randomness, the console and fetch.
import { countOutput, refuseWhileLoading } from "./effects.ts";
import { consult, session } from "./session.ts";
import { elapsed } from "./timers.ts";
import type { AnyFunction, Config, Members } from "./wire.ts";

const fixedVariables: Record<string, string> = { NODE_ENV: "test" };

function replaceEnvironment(config: Config): void {
  // The runtime itself reads these, and a result that holds one of their folders is never encoded.
  const { HOME, TMPDIR, TZ } = process.env;
  const forRuntime: Record<string, string | undefined> = { HOME, TMPDIR, TZ };
  const readByProject = new Map<string, boolean>();
  const atLoad: Members = {};
  const isProjectRead = (name: string): boolean => {
    if (!readByProject.has(name)) {
      const frames = new Error().stack?.split("\n").slice(1) ?? [];
      readByProject.set(name, !!frames.find((frame) => !frame.includes(process.argv[1]))?.includes(config.bundle));
    }
    return readByProject.get(name) === true;
  };
  const read = (name: string | symbol): unknown => {
    if (typeof name === "symbol" || name in Object.prototype) return Reflect.get(Object.prototype, name);
    if (session.loading || !isProjectRead(name)) {
      session.offer();
      return atLoad[name] ?? fixedVariables[name] ?? forRuntime[name];
    }
    const value = consult(`env:${name}`);
    return session.mocks.has(`env:${name}`) ? (value ?? undefined) : (atLoad[name] ?? fixedVariables[name]);
  };
  const write = (name: string | symbol, value: string | undefined): boolean => {
    if (session.loading) atLoad[String(name)] = value;
    else session.effects.push({ kind: "environment", via: "process.env", on: String(name) });
    return true;
  };
  process.env = new Proxy<NodeJS.ProcessEnv>(
    {},
    {
      get: (_, name) => read(name),
      has: (_, name) => read(name) !== undefined,
      set: (_, name, value) => write(name, String(value)),
      deleteProperty: (_, name) => write(name, undefined),
      ownKeys: () => {
        // A test would see the whole of its user's environment here.
        if (!session.loading) session.effects.push({ kind: "environment", via: "process.env", on: "every variable" });
        return [];
      },
    },
  );
}

function replaceClock(shift: number): void {
  const realNow = Date.now;
  Date.now = () => {
    const fixed = consult("clock");
    return (fixed instanceof Date ? fixed.getTime() : realNow() + shift) + elapsed();
  };
  globalThis.Date = new Proxy(Date, {
    apply: (real) => new real(Date.now()).toString(),
    construct: (real, args, newTarget) => Reflect.construct(real, args.length > 0 ? args : [Date.now()], newTarget),
  });
  Date.prototype.constructor = Date;
}

function replaceGlobal(holder: object, path: string, unmocked: AnyFunction): void {
  const replacement = (...args: unknown[]) => ((consult(`global:${path}`) ?? unmocked) as AnyFunction)(...args);
  Reflect.set(holder, path.slice(path.lastIndexOf(".") + 1), replacement);
}

export function replaceAmbient(config: Config): void {
  replaceClock(Number(process.env.ASSAY_CLOCK_SHIFT ?? 0) * 1000);
  replaceEnvironment(config);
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
