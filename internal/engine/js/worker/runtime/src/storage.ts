// A browser's storage, where the runner gives its tests one. What a call reads there is a dependency, and what it leaves is asserted.
import { consult, session } from "./session.ts";
import type { AnyFunction, Field, Members } from "./wire.ts";

interface Store {
  length: number;
  key(index: number): string;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  clear(): void;
}

/** Begins the ID of an item, which goes on with its store's name, a dot and its key. */
const prefix = "storage:";
const stores = new Map<string, Store>();
let read: Store["getItem"];
let before = new Map<string, string>();

export function watchStorage(isProjects: () => boolean): void {
  const page = (globalThis as Members).window as Members | undefined;
  const prototype = (page?.Storage as AnyFunction | undefined)?.prototype as Store | undefined;
  if (page?.document === undefined || prototype === undefined) return;
  for (const name of ["localStorage", "sessionStorage"]) stores.set(name, page[name] as Store);
  read = prototype.getItem;
  for (const name of ["setItem", "removeItem", "clear"]) {
    const write = Reflect.get(prototype, name) as AnyFunction;
    // The DOM sets a timer for its event, which is no dependency of the code.
    Reflect.set(prototype, name, function (this: Store, ...args: unknown[]) {
      const { isAtDoor } = session;
      session.isAtDoor = true;
      try {
        return write.apply(this, args);
      } finally {
        session.isAtDoor = isAtDoor;
      }
    });
  }
  prototype.getItem = function (this: Store, key) {
    const [name] = [...stores].find(([, store]) => store === this) ?? [];
    if (!session.loading && !session.isAtDoor && isProjects()) consult(`${prefix}${name}.${key}`);
    return read.call(this, key);
  };
}

function items(): Map<string, string> {
  const all = new Map<string, string>();
  for (const [name, store] of stores) {
    for (let i = 0; i < store.length; i++) all.set(`${name}.${store.key(i)}`, read.call(store, store.key(i)) ?? "");
  }
  return all;
}

export function fillStorage(): void {
  for (const [id, value] of session.mocks) {
    const [, name, key] = /^storage:(\w+)\.(.*)$/s.exec(id) ?? [];
    if (typeof value === "string") stores.get(name)?.setItem(key, value);
  }
  before = items();
}

/** Returns what the plan changed, as entries of Outcome.Files, and empties the stores. */
export function emptyStorage(): Field[] {
  const after = items();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
  if (after.size > 0) for (const store of stores.values()) store.clear();
  // In a view they are mostly a library's own, or those of the project's set-up.
  if (session.isAtDoor) return [];
  return changed.map((key) => ({ n: key, v: after.has(key) ? { k: "str", t: after.get(key) } : { k: "null" } }));
}
