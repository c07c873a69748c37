// Which files the code may touch, and which it gets in their place.
import fs from "node:fs";
import Module from "node:module";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import util from "node:util";
import { describe, guard, refuse } from "./effects.ts";
import { configured } from "./environment.ts";
import { session } from "./session.ts";
import { type AnyFunction, type Config, isObject, type Members } from "./wire.ts";

// These are taken before the guards are put on.
const { existsSync, readFileSync } = fs;
const realpath = fs.realpathSync.native;

const questions = "access exists lstat stat";
const listings = "opendir readdir readlink realpath statfs glob";
const reads = "readFile openAsBlob createReadStream";
const writes =
  "appendFile chmod chown lchmod lchown lutimes mkdir mkdtemp rm rmdir truncate unlink utimes writeFile createWriteStream";

function isBeneath(path: string, folder: string): boolean {
  return folder !== "" && (path === folder || path.startsWith(`${folder}/`));
}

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
  if (path.includes("/node_modules/") || path === config.bundle) return true;
  if (!isBeneath(real, config.workspace)) return false;
  const isReplaced = real in config.overlay;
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

function checkPath(config: Config, kind: "read" | "write", via: string, given: unknown): void {
  if (typeof given === "number" && given <= 4 && given !== 1 && given !== 2) refuse(kind, via, `descriptor ${given}`);
  // The real function refuses what is no path, with the error that a test would see.
  if (!isPath(given)) return;
  const on = describe(given);
  const path = resolve(on);
  if (isBeneath(path, session.folder)) return;
  if (kind === "write" || !isReadable(config, path, on)) refuse(kind, via, on);
}

/** Returns the file that holds the overlay's text for a path, if there is one. */
function replacementOf(config: Config, given: unknown): string | undefined {
  return isPath(given) ? config.overlay[withoutLinks(resolve(describe(given)))] : undefined;
}

/** Checks a call that reads the file in its first argument, and aims it at the overlay. */
function checkRead(config: Config, via: string, args: unknown[]): void {
  // Node's own functions call each other, so a path may have been replaced already.
  if (typeof args[0] === "string" && Object.values(config.overlay).includes(args[0])) return;
  checkPath(config, "read", via, args[0]);
  args[0] = replacementOf(config, args[0]) ?? args[0];
}

/** On a machine where the application is in use, the paths that it asks about exist. */
function checkQuestion(config: Config, via: string, args: unknown[]): void {
  // A module may look for .git, to find its project's root.
  if (session.loading && isPath(args[0]) && config.withheld?.includes(resolve(describe(args[0])))) return;
  if (configured !== undefined && session.loading && isPath(args[0])) {
    const path = resolve(describe(args[0]));
    const isHidden = !existsSync(path) || !isReadable(config, path, path);
    const caller = new Error().stack
      ?.split("\n")
      .find((frame) => / at /.test(frame) && !frame.includes(process.argv[1]));
    if (isHidden && caller?.includes(config.bundle)) args[0] = config.bundle;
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
  if (paths.length === 0) return;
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
  each(listings, (via, [path]) => checkPath(config, "read", via, path));
  each(reads, (via, args) => checkRead(config, via, args));
  each(writes, (via, [path]) => checkPath(config, "write", via, path));
  each("open", (via, args) =>
    opensForWriting(args[1]) ? checkPath(config, "write", via, args[0]) : checkRead(config, via, args),
  );
  each("read write close", (via, [fd]) => checkPath(config, "write", via, fd));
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
