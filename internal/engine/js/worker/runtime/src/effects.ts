// The worker's layer of confinement. It stops what would touch the world outside, and records the attempt even if
// the code swallows the error. The operating system's layer stands behind it.
import { createRequire, syncBuiltinESMExports } from "node:module";
import { fileURLToPath } from "node:url";
import { bridge } from "./bridge.ts";
import { initiator } from "./callers.ts";
import { consult, session } from "./session.ts";
import { type AnyFunction, type Config, type Effect, isObject, type Members } from "./wire.ts";

const builtin = createRequire(process.execPath);
const maxOutput = 1 << 20;

/** The imported functions that have been seen to cause an effect. */
export const effectful = new Set<string>();

/** The imported functions that the project's framework has no way to mock. */
let irreplaceable = new Set<string>();

function systemError(code: string, message: string): Error {
  return Object.assign(new Error(`${code}: ${message}`), { code, errno: -1 });
}

/** Reports whether a runner is loading a module. It compiles and caches, and packages look around as they load. */
export function isRunnersWork(): boolean {
  return bridge !== undefined && initiator(bridge.config) === "loader";
}

export function refuse(kind: Effect["kind"], via: string, on: string): never {
  const caller = session.importedCalls.find((id) => !irreplaceable.has(id)) ?? session.importedCalls[0];
  const isFile = kind === "read" || kind === "write";
  // A path that the plan chose is better aimed at a real temporary folder than mocked.
  if (caller !== undefined && !(isFile && session.stemsFromInput(on))) {
    if (!isFile) effectful.add(caller);
    consult(caller);
  }
  const mockable = caller !== undefined && session.used.has(caller);
  if (!mockable && session.effects.length < 8) session.effects.push({ kind, via, on });
  throw systemError(kind === "read" ? "ENOENT" : "EACCES", `assay stopped ${via}`);
}

function checked(real: AnyFunction, name: string, check: (args: unknown[]) => void, rejects: boolean): AnyFunction {
  return new Proxy(real, {
    apply(target, receiver, args) {
      try {
        check(args);
      } catch (error) {
        if (rejects) return Promise.reject(error);
        if (name === "existsSync") return false;
        throw error;
      }
      return Reflect.apply(target, receiver, args);
    },
    construct(target, args, newTarget) {
      check(args);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

/** Makes a function run check first, which may change the arguments. With rejects, what check throws becomes a rejection. */
export function guard(holder: unknown, name: string, check: (args: unknown[]) => void, rejects = false): void {
  const slot = bridge?.slotOf(holder, name);
  const current = (holder as Members | undefined)?.[name];
  if (slot) slot.target = checked(slot.target, name, check, rejects);
  // A set-up file's spy may be gone by the time that a printed test runs, so it hides nothing.
  if (typeof current === "function" && current !== slot?.front) {
    Reflect.set(holder as Members, name, checked(current as AnyFunction, name, check, rejects));
  }
}

/** Changes what a function returns. A call that returns nothing, as one with a callback does, stays as it is. */
export function adjust<T>(holder: unknown, name: string, change: (result: T, args: unknown[]) => T): void {
  const real = (holder as Members | undefined)?.[name];
  if (typeof real !== "function") return;
  const apply = (target: AnyFunction, _: unknown, args: unknown[]) => {
    const result = Reflect.apply(target, holder, args);
    return result === undefined ? result : change(result as T, args);
  };
  Reflect.set(holder as Members, name, new Proxy(real as AnyFunction, { apply }));
}

/** A failed read changes nothing, and optional configuration is often looked for. */
export const isHarmful = ({ kind }: Effect): boolean => kind !== "read" && kind !== "environment";

export function describe(value: unknown): string {
  if (Array.isArray(value)) return describe(value[0]);
  if (value instanceof URL) return value.protocol === "file:" ? fileURLToPath(value) : value.href;
  if (isObject(value) && !Buffer.isBuffer(value))
    return describe(value.host ?? value.hostname ?? value.path ?? value.cmd ?? "");
  return typeof value === "function" ? "" : String(value ?? "");
}

function forbid(kind: Effect["kind"], label: string, holder: unknown, names: string, rejects = false): void {
  for (const name of names.split(" ")) {
    // A runner starts its compiler as a process.
    const isAllowed = () => kind === "process" && session.importing && isRunnersWork();
    guard(holder, name, ([first]) => isAllowed() || refuse(kind, `${label}${name}`, describe(first)), rejects);
  }
}

const guardsByModule: Record<string, (module: Members) => void> = {
  child_process: (module) => {
    forbid("process", "child_process.", module, "exec execSync execFile execFileSync spawn spawnSync fork");
    forbid("process", "child_process.", (module.ChildProcess as AnyFunction).prototype, "spawn");
  },
  worker_threads: (module) => forbid("process", "worker_threads.", module, "Worker"),
  net: (module) => {
    forbid("network", "net.", (module.Socket as AnyFunction).prototype, "connect");
    forbid("network", "net.", (module.Server as AnyFunction).prototype, "listen");
  },
  dgram: (module) => forbid("network", "dgram.", module, "createSocket"),
  dns: (module) => {
    const names = "lookup lookupService resolve resolve4 resolve6 resolveMx resolveSrv resolveTxt reverse Resolver";
    forbid("network", "dns.", module, names);
    forbid("network", "dns.promises.", module.promises, names, true);
  },
  http: (module) => {
    forbid("network", "http.", module, "request get");
    forbid("network", "http.", (module.Server as AnyFunction).prototype, "listen");
  },
  https: (module) => forbid("network", "https.", module, "request get"),
  // No framework's fake timers reliably reach this module, so a test mocks the function.
  timers: (module) => {
    for (const name of ["setTimeout", "setInterval"]) {
      guard(module, name, () => session.loading || refuse("environment", `timers.${name}`, ""));
    }
  },
};

function silence(stream: NodeJS.WriteStream): void {
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    countOutput(chunk?.length ?? 0);
    const done = rest.at(-1);
    if (typeof done === "function") queueMicrotask(() => done());
    return true;
  };
}

export function countOutput(size: number): void {
  session.printed += size + 64;
  if (session.printed > maxOutput) session.stop("flooded", "it prints without end");
}

export function confine(config: Config): void {
  irreplaceable = new Set(config.irreplaceable);
  for (const [name, install] of Object.entries(guardsByModule)) install(builtin(`node:${name}`));
  forbid("network", "", globalThis, "WebSocket EventSource");
  forbid("process", "", globalThis, "Worker");
  forbid("process", "process.", process, "kill chdir setuid setgid");
  const bun = (globalThis as Members).Bun;
  forbid("process", "Bun.", bun, "spawn spawnSync $");
  forbid("network", "Bun.", bun, "serve connect listen udpSocket");
  for (const name of ["exit", "reallyExit", "abort"]) {
    guard(process, name, ([code]) => session.stop("exited", `it calls process.${name}(${code ?? ""})`));
  }
  silence(process.stdout);
  silence(process.stderr);
  syncBuiltinESMExports();
}

/** Records an effect that the code under test tried while it was loading. */
export function refuseWhileLoading(kind: Effect["kind"], via: string, on: unknown): void {
  if (session.loading) refuse(kind, via, describe(on));
}
