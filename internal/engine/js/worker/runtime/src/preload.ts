// Runs first in each process of the project's runner. It prepares what a worker could not reach later, and starts one
// in the realm that first asks for $assay: the worker's own test, or a rewritten file that a set-up file imports.
import childProcess from "node:child_process";
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { isInPackage } from "../../script/src/packages.ts";
import type { Bridge, Slot } from "./bridge.ts";
import { initiator, isBeneath } from "./callers.ts";
import type { AnyFunction, Config, Hosting, Members } from "./wire.ts";

const { existsSync, readFileSync } = fs;
const realpath = fs.realpathSync.native;
const config: Config = JSON.parse(readFileSync(join(__dirname, "config.json"), "utf8"));
const home = tmpdir();
const slots = new Map<unknown, Map<string, Slot>>();
const timers = new Set<NodeJS.Timeout>();

function openSlot(holder: object, name: string): Slot {
  const real = (holder as Members)[name] as AnyFunction;
  const slot: Slot = { real, target: real };
  slot.front = new Proxy(real, { apply: (_, self, args) => Reflect.apply(slot.target, self, args) });
  Reflect.set(holder, name, slot.front);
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

/** Runtimes and their packages tell the kind of machine from these. */
const system = /^\/(proc|sys|dev|usr|lib\w*|s?bin|nix|System|etc\/(os-release|ssl))\b/;

/** Reports whether a file may be the user's own, and no part of the project or of a package. */
function isHidden(given: unknown, { stage, repository, userHome }: Hosting): boolean {
  if (typeof given !== "string" && !(given instanceof URL)) return false;
  const path = resolve(given instanceof URL ? fileURLToPath(given) : given);
  if (path.includes("/node_modules/") || isBeneath(path, home) || !existsSync(path)) return false;
  // A pipe has no real path.
  const real = system.test(path) ? path : realpath(path);
  if (real in config.overlay) return true;
  if (isBeneath(real, stage) || isBeneath(real, config.scratch) || real === config.catalog) return false;
  // The copy links to what is too bulky to copy, and to the workspace around the project.
  if (isBeneath(real, repository)) return !isBeneath(path, stage) && initiator(config) === "project";
  return system.test(real) || isInPackage(real, userHome) ? initiator(config) === "project" : true;
}

/** Configs, set-up files and loaders get past the worker's guards, and could pass a secret on to the code. */
function hideOutsideFiles(host: Hosting): void {
  for (const holder of [fs, fs.promises]) {
    for (const [name, slot] of slots.get(holder) ?? []) {
      if (!/^(readFile|open|createReadStream|copyFile|cp)(Sync)?$/.test(name)) continue;
      const missing = (path: unknown) => join(home, "outside the project", String(path));
      slot.target = (path, ...rest) => slot.real(isHidden(path, host) ? missing(path) : path, ...rest);
    }
  }
  // Bun reads modules without node:fs.
  const refuseHidden = ({ path, importer }: { path: string; importer: string }) => {
    const file = isAbsolute(path) ? path : resolve(dirname(importer), path);
    if (isHidden(file, host)) throw new Error(`Cannot find module '${path}', which lies outside the project`);
  };
  const setup = (build: { onResolve: AnyFunction }) => build.onResolve({ filter: /^[./]/ }, refuseHidden);
  Reflect.get(globalThis, "Bun")?.plugin({ setup });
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
if (config.host) hideOutsideFiles(config.host);
offerWorker(globalThis, (script) => script.runInThisContext());
const { createContext } = vm;
vm.createContext = (...args) => {
  const context = createContext(...args);
  offerWorker(context, (script) => script.runInContext(context));
  return context;
};
syncBuiltinESMExports();
