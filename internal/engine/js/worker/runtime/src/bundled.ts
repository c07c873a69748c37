// Loads the project's modules from a bundle, and packages as the runtime does.
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Host } from "./host.ts";
import type { Loader } from "./program.ts";
import { settle } from "./timers.ts";
import { type Config, isModule, isObject, type Origin } from "./wire.ts";

/** What the bundle's own glue calls as $modules. */
interface Linker {
  external(path: string, importer: string): unknown;
  defaultOf(exports: unknown): unknown;
  meta(path: string): object;
  /** The bundle fills this with a loader for each file that a plan may name. */
  loaders: Record<string, () => unknown>;
}

type Bundle = (probes: Host, linker: Linker, require: NodeJS.Require) => Promise<void>;

export class BundleLoader implements Loader {
  readonly isQuick = true;
  private readonly bundle: Bundle;
  private readonly imported = new Map<string, unknown>();
  private needsImport = "";
  private readonly linker: Linker = {
    loaders: {},
    external: (path, importer) => this.external(path, importer),
    defaultOf: (exports) => (isModule(exports) && "default" in exports ? exports.default : exports),
    meta: (path) => ({
      url: pathToFileURL(path).href,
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

  async begin(): Promise<void> {
    for (;;) {
      try {
        await settle(this.bundle(this.host, this.linker, createRequire(this.config.file)));
        await this.load({ file: this.config.file, package: "", commonJS: false });
        return;
      } catch (error) {
        // The bundle takes packages synchronously. One that require cannot load is imported, and it starts again.
        const path = this.needsImport;
        if (path === "" || this.imported.has(path)) throw error;
        this.imported.set(path, await import(pathToFileURL(path).href));
      }
    }
  }

  async load({ file, package: name }: Origin): Promise<{ exports: unknown }> {
    if (name !== "") return { exports: this.external(name, this.config.file) };
    return (await settle(Promise.resolve(this.linker.loaders[file]()))) as { exports: unknown };
  }
}
