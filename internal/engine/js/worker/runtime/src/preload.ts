// Runs first in each process of the project's runner. It prepares what a worker could not reach later, and starts one
// in the realm that first asks for $assay: the worker's own test, or a rewritten file that a set-up file imports.
import childProcess from "node:child_process";
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import type { Bridge, Slot } from "./bridge.ts";
import { initiator, isBeneath } from "./callers.ts";
import type { AnyFunction, Config, Members } from "./wire.ts";

const { readFileSync } = fs;
const realpath = fs.realpathSync.native;
const config: Config = JSON.parse(readFileSync(join(__dirname, "config.json"), "utf8"));
const home = tmpdir();
const slots = new Map<unknown, Map<string, Slot>>();
const timers = new Set<NodeJS.Timeout>();

function openSlot(holder: object, name: string): Slot {
  const real = (holder as Members)[name] as AnyFunction;
  const slot: Slot = { real, target: real };
  Reflect.set(holder, name, new Proxy(real, { apply: (_, self, args) => Reflect.apply(slot.target, self, args) }));
  slots.set(holder, (slots.get(holder) ?? new Map()).set(name, slot));
  return slot;
}

function openSlots(): void {
  for (const holder of [fs, fs.promises, childProcess]) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (typeof value === "function" && /^[a-z]/.test(name)) openSlot(holder, name);
    }
  }
  for (const name of ["clearTimeout", "clearInterval", "setImmediate"]) openSlot(globalThis, name);
  for (const name of ["setTimeout", "setInterval"]) {
    const slot = openSlot(globalThis, name);
    slot.target = (...args) => {
      const timer = slot.real(...args) as NodeJS.Timeout;
      timers.add(timer);
      return timer;
    };
  }
}

/** Reports whether a file may be the user's own, and no part of the project or of a package. */
function isOutside(given: unknown): boolean {
  if (typeof given !== "string" && !(given instanceof URL)) return false;
  const path = resolve(given instanceof URL ? fileURLToPath(given) : given);
  if (path.includes("/node_modules/") || isBeneath(path, home)) return false;
  try {
    const real = realpath(path);
    if (real in config.overlay) return true;
    // The copy links to what is too bulky to copy.
    const isLinked = !!config.host && isBeneath(path, config.host.stage) && isBeneath(real, config.host.repository);
    return !isLinked && !isBeneath(real, config.host?.stage ?? "");
  } catch {
    return false;
  }
}

/** Configs and set-up files run before the worker's guards do, and could pass a secret on to the code. */
function hideOutsideFiles(): void {
  for (const [holder, name] of [
    ...["readFile", "readFileSync", "open", "openSync"].map((name) => [fs, name] as const),
    ...["readFile", "open"].map((name) => [fs.promises, name] as const),
  ]) {
    const slot = slots.get(holder)?.get(name) as Slot;
    slot.target = (path, ...rest) => {
      const isHidden = isOutside(path) && initiator(config) === "project";
      return slot.real(isHidden ? join(home, "outside the project", String(path)) : path, ...rest);
    };
  }
}

const bridge: Bridge = {
  config,
  process,
  global: globalThis,
  slotOf: (holder, name) => slots.get(holder)?.get(name),
  cancelTimers() {
    for (const timer of timers) clearTimeout(timer);
    timers.clear();
  },
};

function offerWorker(realm: object, evaluate: (script: vm.Script) => unknown): void {
  const start = () => {
    const filename = join(__dirname, "worker.cjs");
    const text = `(function (require, module, Buffer, $bridge) {${readFileSync(filename, "utf8")}\n})`;
    const worker = { exports: {} as Members };
    (evaluate(new vm.Script(text, { filename })) as AnyFunction)(createRequire(filename), worker, Buffer, bridge);
    Object.defineProperty(realm, "$assay", { value: worker.exports.host, configurable: true });
    return worker.exports.host;
  };
  // A runner copies the main realm's globals to its own, except those that it finds listed there.
  Object.defineProperty(realm, "$assay", { get: start, configurable: true, enumerable: realm !== globalThis });
}

openSlots();
hideOutsideFiles();
offerWorker(globalThis, (script) => script.runInThisContext());
const { createContext } = vm;
vm.createContext = (...args) => {
  const context = createContext(...args);
  offerWorker(context, (script) => script.runInContext(context));
  return context;
};
syncBuiltinESMExports();
