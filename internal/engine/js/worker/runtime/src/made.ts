// The files and folders that modules make as they load. Any test that imports them does the same, so that is no reason
// to refuse them. Here they go to the worker's home, and what a call then writes to them is an effect like any other.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { original } from "./bridge.ts";
import { isBeneath } from "./callers.ts";

// These are taken before the guards are put on.
const mkdirSync = original(fs, "mkdirSync");
const [fstatSync, statSync] = [original(fs, "fstatSync"), original(fs, "statSync")];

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
