// The entry point of a worker that lives in the project's runner, as a test that does not end.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { type Bridge, bridge, realProcess } from "./bridge.ts";
import { isBeneath, isProjectFile } from "./callers.ts";
import { announceLoad } from "./channel.ts";
import { hideEnvironment } from "./environment.ts";
import { Host } from "./host.ts";
import type { Loader } from "./program.ts";
import { prepare, serve } from "./serve.ts";
import { session } from "./session.ts";
import { whileLoaderWorks } from "./timers.ts";
import type { Members, Origin } from "./wire.ts";

/** The means of loading that the worker's test has, which are those of a printed test. */
interface Runner {
  import?: (specifier: string) => Promise<Members>;
  require?: (specifier: string) => unknown;
  /** Makes the next loads fresh ones. Without it, the runtime's own loader is taken to be in use. */
  forget?: () => void;
  hooks?: (kind: "beforeEach" | "afterEach") => (() => unknown)[];
}

const { config } = bridge as Bridge;

const needsImport = /ERR_REQUIRE_|top-level await|async module/i;

class RunnerLoader implements Loader {
  readonly isQuick = false;
  /** Counts the fresh starts. The first load takes the modules as the runner's set-up left them. */
  private generation = -1;
  /** The modules that require cannot load. Another try could leave a second copy loading in the background. */
  private readonly imported = new Set<string>();

  constructor(private readonly runner: Runner) {}

  between(): (() => unknown)[] {
    const { hooks = () => [] } = this.runner;
    return [...hooks("afterEach").reverse(), ...hooks("beforeEach")];
  }

  async begin(): Promise<void> {
    announceLoad();
    if (++this.generation > 0) (this.runner.forget ?? forgetRequired)();
    const first = config.host?.first;
    if (first) await this.load({ file: first, package: "", commonJS: false });
  }

  async load({ file, package: name, commonJS }: Origin): Promise<{ exports: unknown }> {
    announceLoad();
    const original = config.host?.original ?? "";
    const specifier = isBeneath(file, original) ? config.workspace + file.slice(original.length) : file || name;
    const { runner } = this;
    try {
      if (runner.require && !this.imported.has(specifier)) return { exports: runner.require(specifier) };
    } catch (error) {
      // A runner that requires a test file imports it instead if that fails in this way.
      if (!runner.import || !needsImport.test(`${(error as Members)?.code} ${error}`)) throw error;
      this.imported.add(specifier);
    }
    const exports = await whileLoaderWorks(runner.import?.(this.address(specifier)) as Promise<Members>);
    return { exports: commonJS ? exports.default : exports };
  }

  /** The runtime never forgets an ES module, so the file under test gets a new address. */
  private address(specifier: string): string {
    if (this.runner.forget || !isAbsolute(specifier)) return specifier;
    const isFresh = this.generation > 0 && specifier === config.file;
    return pathToFileURL(specifier).href + (isFresh ? `?fresh=${this.generation}` : "");
  }
}

function forgetRequired(): void {
  const { cache } = createRequire(config.file);
  for (const file of Object.keys(cache)) if (isProjectFile(config, file)) delete cache[file];
}

class TestHost extends Host {
  /** Gives the worker's test a built-in module, whichever module system its file has. */
  builtin(name: string): unknown {
    return createRequire(config.file)(name);
  }

  private serving: Promise<never> | undefined;

  /** A runner that keeps stray errors to itself fails the test for one, and is to call this again. */
  serve(runner: Runner): Promise<never> {
    if (this.serving) session.fail("invalid", "it leaves an error unhandled");
    this.serving ??= this.begin(runner);
    return this.serving;
  }

  private begin(runner: Runner): Promise<never> {
    // Source maps only slow errors down, and their formatters read files.
    Reflect.set(Error, "prepareStackTrace", undefined);
    realProcess.setSourceMapsEnabled?.(false);
    hideEnvironment();
    return serve(config, this, new RunnerLoader(runner));
  }
}

prepare(config);

export const host = new TestHost(config.probes, config.mutants, config.lines.length);
