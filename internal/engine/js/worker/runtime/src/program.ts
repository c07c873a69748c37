// The bundled project: loading it, and calling into it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Host } from "./host.ts";
import { settle } from "./timers.ts";
import {
  type AnyFunction,
  type Callable,
  type Catalog,
  type Config,
  isObject,
  type Members,
  type Place,
} from "./wire.ts";

/** What the bundle's own glue calls as $modules. */
interface Linker {
  external(path: string, importer: string): unknown;
  defaultOf(exports: unknown): unknown;
  meta(path: string): object;
  /** The bundle fills this with a loader for each file that a plan may name. */
  loaders: Record<string, () => unknown>;
}

type Bundle = (probes: Host, linker: Linker, require: NodeJS.Require) => Promise<void>;

// These are taken before the guards are put on.
const read = readFileSync;

export class Program {
  private readonly bundle: Bundle;
  private readonly imported = new Map<string, unknown>();
  private modules = new Map<string, unknown>();
  private catalog: Catalog = { callables: {}, refs: {} };
  private needsImport = "";
  private readonly linker: Linker = {
    loaders: {},
    external: (path, importer) => this.external(path, importer),
    defaultOf: (exports) => (isModule(exports) && "default" in exports ? exports.default : exports),
    meta: (path) => ({
      url: pathToFileURL(path).href,
      env: process.env,
      resolve: (specifier: string) => pathToFileURL(createRequire(path).resolve(specifier)).href,
      main: false,
      path,
      filename: path,
      file: basename(path),
      dirname: dirname(path),
      dir: dirname(path),
    }),
  };

  constructor(
    private readonly config: Config,
    private readonly host: Host,
  ) {
    this.bundle = createRequire(config.bundle)(config.bundle);
  }

  private external(path: string, importer: string): unknown {
    if (this.imported.has(path)) return this.imported.get(path);
    try {
      const exports: unknown = createRequire(importer)(path);
      this.imported.set(path, exports);
      return exports;
    } catch (error) {
      const esm = isObject(error) && /^ERR_REQUIRE_/.test(String(error.code));
      if (isAbsolute(path) && (esm || /async module/.test(String(error)))) this.needsImport = path;
      throw error;
    }
  }

  /** Evaluates the project's modules afresh, and returns the exports of the file under test. */
  async load(): Promise<unknown> {
    for (;;) {
      this.modules = new Map();
      this.host.resets = [];
      this.host.variables = [];
      try {
        await settle(this.bundle(this.host, this.linker, createRequire(this.config.file)));
        await this.loadModule(this.config.file);
        await this.loadCatalogModules();
        this.host.dirty = false;
        return this.modules.get(this.config.file);
      } catch (error) {
        // The bundle takes packages synchronously. One that require cannot load is imported, and it starts again.
        const path = this.needsImport;
        if (path === "" || this.imported.has(path)) throw error;
        this.imported.set(path, await import(pathToFileURL(path).href));
      }
    }
  }

  private async loadModule(file: string): Promise<void> {
    const { exports } = (await settle(Promise.resolve(this.linker.loaders[file]()))) as Members;
    this.modules.set(file, exports);
  }

  private async loadCatalogModules(): Promise<void> {
    for (const { file } of [...Object.values(this.catalog.callables), ...Object.values(this.catalog.refs)]) {
      if (file === "" || this.modules.has(file)) continue;
      // A module that cannot load only makes the plans that name it invalid.
      await this.loadModule(file).catch(() => this.modules.set(file, undefined));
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

  private reach({ file, path }: Place, skipped = 0): unknown {
    let value = file === "" ? globalThis : this.modules.get(file);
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

function isModule(exports: unknown): exports is Members {
  return isObject(exports) && (exports.__esModule === true || Reflect.get(exports, Symbol.toStringTag) === "Module");
}
