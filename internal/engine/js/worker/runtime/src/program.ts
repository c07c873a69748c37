// The project's modules: loading them, and calling into them.
import fs from "node:fs";
import { original } from "./bridge.ts";
import type { Host } from "./host.ts";
import type { AnyFunction, Callable, Catalog, Config, Members, Origin, Place } from "./wire.ts";

export interface Loader {
  /** Loading afresh is cheap enough to do after any plan. */
  readonly isQuick: boolean;
  /** Makes the loads that follow fresh ones. */
  begin(): Promise<void>;
  /** The exports are boxed, so that returning them cannot await them. */
  load(origin: Origin): Promise<{ exports: unknown }>;
  /** Lists the hooks that the runner has between two of the file's tests, where it can tell. */
  between?(): (() => unknown)[];
}

// This is taken before the guards are put on.
const read = original(fs, "readFileSync");

const keyOf = (origin: Origin): string => origin.file || origin.package;

export class Program {
  /** The exports of the latest load, by file or package. */
  modules = new Map<string, unknown>();
  catalog: Catalog = { callables: {}, refs: {}, variables: null };

  constructor(
    private readonly config: Config,
    private readonly host: Host,
    readonly loader: Loader,
  ) {}

  /** Evaluates the project's modules afresh, and returns the exports of the file under test. */
  async load(): Promise<{ exports: unknown }> {
    this.modules = new Map();
    await this.loader.begin();
    const own = await this.loader.load(this.config.origin);
    this.modules.set(this.config.origin.file, own.exports);
    await this.loadCatalogModules();
    this.host.dirty = false;
    return own;
  }

  private async loadCatalogModules(): Promise<void> {
    const callables = Object.values(this.catalog.callables);
    const used = callables.flatMap(({ entry }) => Object.values(entry?.uses ?? {}));
    for (const place of [...callables, ...used, ...Object.values(this.catalog.refs)]) {
      if (keyOf(place) === "" || this.modules.has(keyOf(place))) continue;
      // A module that cannot load only makes the plans that name it invalid.
      const loaded = await this.loader.load(place).catch(() => undefined);
      this.modules.set(keyOf(place), loaded?.exports);
    }
  }

  /** Set when a plan named something that the catalog lacked when it was last read. */
  stale = true;

  async refresh(): Promise<void> {
    this.catalog = JSON.parse(read(this.config.catalog, "utf8"));
    this.stale = false;
    await this.loadCatalogModules();
  }

  private named<T>(table: Record<string, T>, name: string): T {
    if (Object.hasOwn(table, name)) return table[name];
    this.stale = true;
    throw new Error(`${name} is unknown`);
  }

  callable(id: string): Callable {
    return this.named(this.catalog.callables, id);
  }

  ref(name: string): unknown {
    return this.reach(this.named(this.catalog.refs, name));
  }

  /** Returns the definitions of the fixtures that a test function gives, which the runner's adapter has kept. */
  definitions(test: Place): Members {
    return (this.reach(test) as Members).$assayFixtures as Members;
  }

  reach(place: Place, skipped = 0): unknown {
    let { path } = place;
    let value = keyOf(place) === "" ? globalThis : this.modules.get(keyOf(place));
    // A package that was required is its own default export.
    if (place.package !== "" && path[0] === "default" && !("default" in Object(value))) path = path.slice(1);
    for (let i = 0; i < path.length - skipped; i++) value = (value as Members)[path[i]];
    return value;
  }

  /** Returns the exported object or class whose method a callable is, if it is one. */
  holder(callable: Callable): unknown {
    if (callable.form !== "function" || callable.path.length === 0) return undefined;
    // What a CommonJS module exports can be such an object itself.
    const isMethod = callable.path.length > 1 || /\bthis\b/.test(String(this.reach(callable)));
    return isMethod ? this.reach(callable, 1) : undefined;
  }

  call(callable: Callable, receiver: unknown, args: unknown[]): unknown {
    const self = receiver as Members;
    switch (callable.form) {
      case "function":
        return Reflect.apply(
          this.reach(callable) as AnyFunction,
          callable.path.length > 0 ? this.reach(callable, 1) : undefined,
          args,
        );
      case "property":
        return this.reach(callable);
      case "constructor":
        return Reflect.construct(this.reach(callable) as AnyFunction, args);
      case "method":
        if (callable.name === "()") return (receiver as AnyFunction)(...args);
        return (self[callable.name] as AnyFunction)(...args);
      case "getter":
        return self[callable.name];
      case "setter":
        self[callable.name] = args[0];
        return undefined;
    }
  }
}
