// Named constants: enum members, flags that are combined, and sentinels.
import type { Program } from "./program.ts";
import { isObject } from "./wire.ts";

/** Returns the value of a ref, whose name may join several flags. See catalog.FlagSeparator. */
export function constant(name: string, program: Program): unknown {
  const values = name.split(" | ").map((part) => program.ref(part));
  return values.reduce((all, flag) => Number(all) | Number(flag));
}

export function sentinelName(value: unknown, names: string[], program: Program): string | undefined {
  if (typeof value !== "symbol" && !isObject(value)) return undefined;
  return names.find((name) => {
    try {
      return program.ref(name) === value;
    } catch {
      return false; // Its module did not load.
    }
  });
}
