// Notices and undoes changes to the runtime's own objects.
import type { Members } from "./wire.ts";

export const isWitness = process.env.ASSAY_CLOCK_SHIFT !== undefined;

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

  renewed(): Watched {
    return new Watched(this.name, this.object);
  }

  hasChanged(): boolean {
    const { keys, object, values } = this;
    return (
      keys.some((key, i) => !Object.is(object[key], values[i])) ||
      Object.getOwnPropertyNames(object).length !== this.count
    );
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

function watchAll(): Watched[] {
  const global = globalThis as unknown as Record<string, Members>;
  const objects = ["globalThis", "console", "process", "JSON", "Math"].map((name) => new Watched(name, global[name]));
  return objects.concat(
    classes
      .split(" ")
      .flatMap((name) => [
        new Watched(name, global[name]),
        new Watched(`${name}.prototype`, global[name].prototype as Members),
      ]),
  );
}

/**
 * A look at the runtime costs as much as a small plan, and little code changes it. So the search's worker looks after
 * one plan in this many, until it finds a change. A witness, which runs each plan that is printed, always looks.
 */
const plansPerLook = 16;

export class Globals {
  private watched: Watched[] = [];
  private plans = 0;
  private alwaysLooks = isWitness;

  /** Takes the present state for the one that every plan must leave. */
  remember(): void {
    this.watched =
      this.watched.length === 0 ? watchAll() : this.watched.map((old) => (old.hasChanged() ? old.renewed() : old));
  }

  /** Undoes the changes, and returns the paths of the properties that had changed. Unless it must, it may not look. */
  undo(must: boolean): string[][] {
    const changed: string[][] = [];
    if (must || this.alwaysLooks || this.plans++ % plansPerLook === 0) {
      for (const watched of this.watched) watched.undo(changed);
    }
    if (process.exitCode !== undefined) {
      changed.push(["process", "exitCode"]);
      process.exitCode = undefined;
    }
    this.alwaysLooks ||= changed.length > 0;
    return changed;
  }
}
