// Notices and undoes changes to the runtime's own objects.
import type { Members } from "./wire.ts";

const classes = "Array Date Error Function Map Number Object Promise RegExp Set String";

/** Node adds and replaces these itself, as it loads its own modules. */
const ownAffairs = /^(_|domain$|moduleLoadList$)/;

/** One of the runtime's objects, as it was. */
class Watched {
  private readonly properties: Record<string, PropertyDescriptor>;
  private readonly count: number;
  private readonly keys: string[];
  private readonly values: unknown[];

  constructor(
    private readonly name: string,
    private readonly object: Members,
  ) {
    const all = Object.getOwnPropertyNames(object);
    this.count = all.length;
    this.properties = Object.create(null);
    for (const key of all) this.properties[key] = Object.getOwnPropertyDescriptor(object, key) ?? {};
    // Most accessors load a part of the runtime when they are read.
    this.keys = all.filter((key) => this.properties[key].writable && !this.isRuntimes(key));
    this.values = this.keys.map((key) => object[key]);
  }

  private isRuntimes(key: string): boolean {
    return this.name === "process" && ownAffairs.test(key);
  }

  /** Undoes the changes, and adds the path of each property that had changed to a list. */
  undo(changed: string[][]): void {
    const { keys, object, values } = this;
    for (let i = 0; i < keys.length; i++) {
      if (Object.is(object[keys[i]], values[i])) continue;
      changed.push([...this.name.split("."), keys[i]]);
      Reflect.defineProperty(object, keys[i], this.properties[keys[i]]);
    }
    const all = Object.getOwnPropertyNames(object);
    if (all.length === this.count) return;
    for (const key of all) {
      if (key in this.properties || this.isRuntimes(key)) continue;
      // Code that puts back what it found, as is done with Error.prepareStackTrace, leaves undefined.
      if (object[key] !== undefined) changed.push([...this.name.split("."), key]);
      Reflect.deleteProperty(object, key);
    }
  }
}

export class Globals {
  private readonly watched: Watched[] = [];

  constructor() {
    const global = globalThis as unknown as Record<string, Members>;
    for (const name of ["globalThis", "console", "process", "JSON", "Math"]) {
      this.watched.push(new Watched(name, global[name]));
    }
    for (const name of classes.split(" ")) {
      this.watched.push(new Watched(name, global[name]));
      this.watched.push(new Watched(`${name}.prototype`, global[name].prototype as Members));
    }
  }

  /** Undoes every change, and returns the paths of the properties that had changed. */
  undo(): string[][] {
    const changed: string[][] = [];
    for (const watched of this.watched) watched.undo(changed);
    if (process.exitCode !== undefined) {
      changed.push(["process", "exitCode"]);
      process.exitCode = undefined;
    }
    return changed;
  }
}
