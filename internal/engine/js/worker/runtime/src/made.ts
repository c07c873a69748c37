// The files and folders that modules make as they load. Any test that imports them does the same, so that is no reason
// to refuse them. Here they go to the worker's home, and what a call then writes to them is an effect like any other.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { original } from "./bridge.ts";
import { isBeneath } from "./callers.ts";
import type { Config } from "./wire.ts";

// These are taken before the guards are put on.
const [mkdirSync, readdirSync] = [original(fs, "mkdirSync"), original(fs, "readdirSync")];
const [fstatSync, statSync] = [original(fs, "fstatSync"), original(fs, "statSync")];
const readlinkSync = original(fs, "readlinkSync");

export const home = tmpdir();
/** What the code takes for its user's home, as opposed to a temporary folder. */
export const userHome = join(home, "user");
const folder = join(home, "made");
const made = new Set<string>();

/** Returns the place for a path that a module is about to make. */
export function make(path: string): string {
  const place = isBeneath(path, home) ? path : join(folder, path);
  made.add(path);
  mkdirSync(dirname(place), { recursive: true });
  return place;
}

/** Returns the place of a path that a module has made, if it has. */
export function placeOfMade(path: string): string | undefined {
  if (isBeneath(path, home)) return path;
  return made.has(path) ? join(folder, path) : undefined;
}

/** Returns the path of the made file that a descriptor is open on, if it is. */
export function madeFileOf(descriptor: number): string | undefined {
  if (made.size === 0) return undefined;
  const { ino } = fstatSync(descriptor);
  return [...made].find((path) => statSync(placeOfMade(path) ?? path, { throwIfNoEntry: false })?.ino === ino);
}

/**
 * Lists the project's files that the process has open. Where a runner needs a copy that it can write to, nothing else
 * shows that native code has opened the application's database.
 */
export function openFiles(config: Config): string[] {
  if (!config.host?.isWritable) return [];
  const open: string[] = [];
  for (const descriptor of process.platform === "linux" ? readdirSync("/proc/self/fd") : []) {
    try {
      open.push(readlinkSync(`/proc/self/fd/${descriptor}`));
    } catch {
      // It was the listing's own.
    }
  }
  return open.filter((path) => isBeneath(path, config.workspace) && !path.includes("/node_modules/"));
}
