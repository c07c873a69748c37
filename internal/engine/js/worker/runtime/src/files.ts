// Which files the code may touch, and which it gets in their place.
import fs from "node:fs";
import Module from "node:module";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import util from "node:util";
import { original } from "./bridge.ts";
import { isBeneath, isCalledByProject } from "./callers.ts";
import { descriptors } from "./channel.ts";
import { describe, guard, isRunnersWork, refuse } from "./effects.ts";
import { configured } from "./environment.ts";
import { home, madeFileOf, make, placeOfMade, userHome } from "./made.ts";
import { session } from "./session.ts";
import { type AnyFunction, type Config, isObject, type Members } from "./wire.ts";

// These are taken before the guards are put on.
const existsSync = original(fs, "existsSync");
const readFileSync = original(fs, "readFileSync");
const realpath = fs.realpathSync.native;

/** The paths whose existence modules have asked about as they loaded. */
const askedAbout = new Set<string>();

const questions = "access exists lstat stat";
const listings = "opendir readdir readlink realpath statfs glob";
const reads = "readFile openAsBlob createReadStream";
const writes = "chmod chown lchmod lchown lutimes rm rmdir truncate unlink utimes";

function isPath(given: unknown): boolean {
  return typeof given === "string" || given instanceof URL || Buffer.isBuffer(given);
}

function withoutLinks(path: string): string {
  try {
    return realpath(path);
  } catch {
    return path;
  }
}

function isCodeOrFolder(path: string): boolean {
  return /\.([cm]?[jt]sx?|node|wasm)$|\/package\.json$/.test(path) || existsSync(`${path}/.`);
}

/** Reports whether the code may really read a path, which it spelled as given. */
function isReadable(config: Config, path: string, given: string): boolean {
  const real = withoutLinks(path);
  if (path.includes("/node_modules/") || path === join(config.scratch, "config.json")) return true;
  if (!isBeneath(real, config.workspace)) return false;
  // A runner's copy has the decoys, and lacks what is withheld.
  if (config.host !== null && session.loading) return true;
  const isReplaced = real in config.overlay || !!config.replaced?.includes(real);
  const isWithheld = config.withheld?.some((folder) => isBeneath(real, folder)) && !isReplaced;
  if (isWithheld && config.caches?.some((folder) => isBeneath(real, folder))) return false;
  if (isWithheld && !(session.loading && isCodeOrFolder(real))) return false;
  const isIgnored = config.ignored?.some((entry) => isBeneath(real, entry));
  // Without git, only the name tells a file of secrets from one that everybody has.
  const isLocal = isIgnored ?? basename(real).startsWith(".env");
  if (session.loading) return isReplaced || !isLocal || !basename(real).startsWith(".env");
  // Another checkout may have, or lack, a file that is not tracked. A test must mock that.
  if (isLocal || !existsSync(real)) return false;
  return given === path && path !== config.root && !session.stemsFromInput(given.slice(config.root.length));
}

function isScratch(config: Config, path: string): boolean {
  return isBeneath(path, config.host?.stage ?? "") || (isBeneath(path, home) && !isBeneath(path, userHome));
}

function checkPath(config: Config, kind: "read" | "write", via: string, given: unknown): void {
  if (given === 0 || descriptors.includes(given as number)) refuse(kind, via, `descriptor ${given}`);
  const made = typeof given === "number" && kind === "write" && !session.importing ? madeFileOf(given) : undefined;
  if (made !== undefined) refuse(kind, via, made);
  // The real function refuses what is no path, with the error that a test would see.
  if (!isPath(given)) return;
  const on = describe(given);
  const path = resolve(on);
  if (isBeneath(path, session.folder)) return;
  if (kind === "read" && isReadable(config, path, on)) return;
  const isCache = path.includes("/node_modules/") || !isBeneath(path, config.workspace);
  const isRunners = kind === "read" || session.importing || (isCache && isScratch(config, path));
  if (!isRunners || !isRunnersWork()) refuse(kind, via, on);
}

/**
 * Checks a call that makes or writes the file in its first argument. A module may do that as it loads, unless the same
 * import would destroy a file that the user has.
 */
function checkCreation(config: Config, via: string, args: unknown[], isHarmless: boolean): void {
  if (!session.importing || !isPath(args[0]) || isRunnersWork()) {
    checkPath(config, "write", via, args[0]);
    return;
  }
  const path = resolve(describe(args[0]));
  const isInCopy = config.host !== null && isBeneath(path, config.workspace);
  const users = isInCopy ? config.host?.original + path.slice(config.workspace.length) : path;
  // Nothing tells what the user's real home holds, unless the module itself has looked.
  const mayExist = isBeneath(path, home) ? isBeneath(path, userHome) && !askedAbout.has(path) : existsSync(users);
  if (!isHarmless && mayExist) refuse("write", via, describe(args[0]));
  args[0] = make(path);
}

/** Aims a read at what a module made, while it loads. Reports whether it did. */
function readsMade(args: unknown[]): boolean {
  const place = session.importing && isPath(args[0]) ? placeOfMade(resolve(describe(args[0]))) : undefined;
  args[0] = place ?? args[0];
  return place !== undefined;
}

function appends(options: unknown): boolean {
  const flags = isObject(options) ? (options.flags ?? options.flag) : options;
  return typeof flags === "number" ? (flags & fs.constants.O_APPEND) !== 0 : /^(a|.x)/.test(String(flags));
}

/** Returns the file that holds the overlay's text for a path, if there is one. */
function replacementOf(config: Config, given: unknown): string | undefined {
  return isPath(given) ? config.overlay[withoutLinks(resolve(describe(given)))] : undefined;
}

/** Checks a call that reads the file in its first argument, and aims it at the overlay. */
function checkRead(config: Config, via: string, args: unknown[]): void {
  // Node's own functions call each other, so a path may have been replaced already.
  if (typeof args[0] === "string" && Object.values(config.overlay).includes(args[0])) return;
  if (readsMade(args)) return;
  checkPath(config, "read", via, args[0]);
  args[0] = replacementOf(config, args[0]) ?? args[0];
}

/** On a machine where the application is in use, the paths that it asks about exist. */
function checkQuestion(config: Config, via: string, args: unknown[]): void {
  if (session.importing && isPath(args[0])) askedAbout.add(resolve(describe(args[0])));
  // A module may look for .git, to find its project's root.
  if (session.loading && isPath(args[0]) && config.withheld?.includes(resolve(describe(args[0])))) return;
  if (configured !== undefined && session.loading && isPath(args[0])) {
    const path = resolve(describe(args[0]));
    const isHidden = !existsSync(path) || !isReadable(config, path, path);
    if (isHidden && placeOfMade(path) === undefined && isCalledByProject(config)) {
      args[0] = join(config.scratch, "config.json");
    }
  }
  checkRead(config, via, args);
}

function opensForWriting(flags: unknown): boolean {
  return typeof flags === "number" ? (flags & 0o3103) !== 0 : typeof flags === "string" && /[wa+]/.test(flags);
}

/** The runtimes read modules, and files of variables, without the functions of node:fs. */
function replaceNativeReads(config: Config, bun: Members | undefined): void {
  const parseEnv = Reflect.get(util, "parseEnv") as (text: string) => Record<string, string>;
  if ("loadEnvFile" in process) {
    Reflect.set(process, "loadEnvFile", (path = ".env") => {
      for (const [name, value] of Object.entries(parseEnv(fs.readFileSync(path, "utf8")))) {
        if (!Object.hasOwn(process.env, name)) process.env[name] = value;
      }
    });
  }
  const paths = Object.keys(config.overlay);
  if (paths.length === 0 || config.host !== null) return;
  const textOf = (path: string) => readFileSync(config.overlay[path], "utf8");
  if (bun) {
    const filter = new RegExp(`^(${paths.map((path) => path.replace(/[^\w/]/g, "\\$&")).join("|")})$`);
    const load = ({ path, loader }: { path: string; loader: string }) => {
      if (!path.endsWith(".json")) return { contents: textOf(path), loader };
      const data = JSON.parse(textOf(path));
      return { exports: { ...data, default: data }, loader: "object" };
    };
    (bun.plugin as AnyFunction)({ setup: (build: { onLoad: AnyFunction }) => build.onLoad({ filter }, load) });
    return;
  }
  // Releases of Node that lack these hooks read modules through node:fs.
  const registerHooks: AnyFunction | undefined = Reflect.get(Module, "registerHooks");
  registerHooks?.({
    load(url: string, context: unknown, next: AnyFunction) {
      const loaded = next(url, context) as object;
      const path = url.startsWith("file:") ? fileURLToPath(url) : "";
      return path in config.overlay ? { ...loaded, source: textOf(path) } : loaded;
    },
  });
}

export function guardFiles(config: Config): void {
  const each = (names: string, check: (via: string, args: unknown[]) => void) => {
    for (const name of names.split(" ")) {
      guard(fs, name, (args) => check(`fs.${name}`, args));
      guard(fs, `${name}Sync`, (args) => check(`fs.${name}Sync`, args));
      guard(fs.promises, name, (args) => check(`fs.promises.${name}`, args), true);
    }
  };
  each(questions, (via, args) => checkQuestion(config, via, args));
  each(listings, (via, args) => readsMade(args) || checkPath(config, "read", via, args[0]));
  each(reads, (via, args) => checkRead(config, via, args));
  each(writes, (via, [path]) => checkPath(config, "write", via, path));
  each("mkdir mkdtemp appendFile", (via, args) => checkCreation(config, via, args, true));
  each("writeFile", (via, args) => checkCreation(config, via, args, isObject(args[2]) && appends(args[2])));
  each("createWriteStream", (via, args) => checkCreation(config, via, args, isObject(args[1]) && appends(args[1])));
  each("open", (via, args) => {
    if (!opensForWriting(args[1])) checkRead(config, via, args);
    // What is written through a promise's handle passes no guard.
    else if (via.startsWith("fs.promises")) checkPath(config, "write", via, args[0]);
    else checkCreation(config, via, args, appends(args[1]));
  });
  each("read write writev ftruncate close", (via, [fd]) => checkPath(config, "write", via, fd));
  each("copyFile cp", (via, args) => {
    checkPath(config, "write", via, args[1]);
    checkRead(config, via, args);
  });
  each("rename link symlink", (via, [from, to]) => {
    checkPath(config, "write", via, to);
    checkPath(config, "write", via, from);
  });
  each("watch watchFile", (via, [path]) => refuse("read", via, describe(path)));
  guard(fs.realpathSync, "native", ([path]) => checkPath(config, "read", "fs.realpathSync", path));
  const bun = (globalThis as Members).Bun as Members | undefined;
  guard(bun, "file", (args) => checkRead(config, "Bun.file", args));
  guard(bun, "write", ([to]) => checkPath(config, "write", "Bun.write", isObject(to) ? (to.name ?? to) : to), true);
  replaceNativeReads(config, bun);
}
