// Gives each plan the project's modules as its printed test will find them.
import { exitHandlers } from "./ambient.ts";
import { setClockPhase } from "./clock.ts";
import { isHarmful } from "./effects.ts";
import { pinVariables, supply } from "./environment.ts";
import { Execution } from "./execute.ts";
import type { Host } from "./host.ts";
import { rehearse } from "./leftovers.ts";
import { nextTurn, releaseHandles } from "./loop.ts";
import { Pristine } from "./pristine.ts";
import type { Program } from "./program.ts";
import { beginSession, session } from "./session.ts";
import { State } from "./state.ts";
import { resetTimers, setTimerPhase, takeTimers } from "./timers.ts";
import { type AnyFunction, type Config, type Effect, loadPrefix, type Origin, type Outcome, type Run } from "./wire.ts";

const maxLoadSteps = 200_000_000;

type Pins = Record<string, string | undefined>;

/** Returns the variables that a plan sets before it loads the module. */
function pinsOf({ mocks = [] }: Run): Pins {
  const pins = mocks.filter(({ n }) => n.startsWith(loadPrefix));
  return Object.fromEntries(
    pins.map(({ n, v }) => [n.slice(loadPrefix.length), v.k === "str" ? (v.t ?? "") : undefined]),
  );
}

/** The modules of one load. */
interface Copy {
  modules: Program["modules"];
  files: Host["files"];
  deferred: AnyFunction[];
  pristine: Pristine;
}

const keyOf = (pins: Pins): string => JSON.stringify(Object.entries(pins));
const unpinned = keyOf({});

/** Sums up the effects that a plan tried, or had mocked. */
function touchedBy({ effects = [], used = [] }: Outcome): string {
  const replaced = used.filter((id) => id.startsWith("import:") || id === "global:fetch");
  return [...effects.filter(isHarmful).map(({ via }) => via), ...replaced].join();
}

export class Modules {
  private readonly state: State;
  /** The pins of the latest load, as text. */
  private pinned = unpinned;
  /** The timers and exit handlers that the latest load left. */
  private deferred: AnyFunction[] = [];
  /** Where loading is slow: the modules in use, and those that most plans use. Each is dropped once it is spoiled. */
  private current: Copy | undefined;
  private usual: Copy | undefined;
  /** What plans have touched, and were then run again to see whether they still do. */
  private readonly recurring = new Set<string>();
  private hasHiddenState = false;

  constructor(
    private readonly program: Program,
    private readonly host: Host,
    private readonly config: Config,
  ) {
    this.state = new State(host, config);
  }

  private async asLoading<T>(work: () => Promise<T>): Promise<T> {
    beginSession(true);
    session.importing = true;
    resetTimers();
    this.host.steps = maxLoadSteps;
    setClockPhase(true);
    setTimerPhase(true);
    try {
      const result = await work();
      await nextTurn();
      return result;
    } finally {
      setClockPhase(false);
      setTimerPhase(false);
      this.deferred.push(...exitHandlers.splice(0), ...takeTimers(true));
      this.state.remember();
      releaseHandles();
    }
  }

  private keepCopy(): void {
    if (this.program.loader.isQuick) return;
    const pristine = new Pristine(this.host.variables.map(({ variable }) => variable));
    this.current = {
      modules: this.program.modules,
      files: new Map(this.host.files),
      deferred: this.deferred,
      pristine,
    };
    if (this.pinned === unpinned) this.usual = this.current;
  }

  /** Undoes the last plan's changes in place, if that can be done. */
  private restore(): void {
    if (this.current?.pristine.restore(this.host.altered)) {
      this.host.dirty = false;
      return;
    }
    if (this.usual === this.current) this.usual = undefined;
    this.current = undefined;
  }

  private resume(copy: Copy): void {
    pinVariables({});
    [this.pinned, this.current, this.deferred] = [unpinned, copy, copy.deferred];
    this.program.modules = copy.modules;
    // The catalog may have grown meanwhile.
    this.program.stale = true;
    this.host.files = new Map(copy.files);
    this.host.dirty = false;
  }

  /** Evaluates the modules, and returns the exports of the file under test. The variables that they set stay. */
  loadFirst(): Promise<{ exports: unknown }> {
    return this.load({});
  }

  private async load(pins: Pins): Promise<{ exports: unknown }> {
    [this.pinned, this.current, this.deferred] = [keyOf(pins), undefined, []];
    this.host.dirty = true;
    const loaded = await this.asLoading(() => this.program.load());
    this.keepCopy();
    return loaded;
  }

  /** Lists those of some other files that throw or have an effect as they load. */
  async unloadable(files: Origin[]): Promise<string[]> {
    const failed: string[] = [];
    await this.asLoading(async () => {
      for (const origin of files) {
        session.effects.length = 0;
        const loaded = await this.program.loader.load(origin).catch(() => undefined);
        if (loaded === undefined || session.effects.some(isHarmful)) failed.push(origin.file);
      }
    });
    return failed;
  }

  /** Runs what the modules have put off until later, and returns the first effect that it tries. */
  async rehearseDeferred(): Promise<Effect | undefined> {
    if (this.deferred.length > 0) this.host.dirty = true;
    return rehearse(this.deferred);
  }

  /** Returns the outcome of a plan under whose variables the modules do not load quietly. */
  private async reload(pins: Pins): Promise<Outcome | undefined> {
    pinVariables(pins);
    try {
      await this.load(pins);
    } catch (error) {
      return { status: "invalid", detail: `importing it throws ${String(error).split("\n")[0]}` };
    }
    const effect = session.effects.find(isHarmful);
    if (effect === undefined && session.status === "") return undefined;
    [this.host.dirty, this.current] = [true, undefined];
    return { status: "invalid", detail: effect ? `importing it calls ${effect.via}` : session.detail };
  }

  /** Runs a plan. An effect that a closure lets through only once would otherwise be hidden from all later plans. */
  async run(run: Run): Promise<Outcome> {
    const outcome = await this.runAsLeft(run);
    const touched = touchedBy(outcome);
    if (touched === "") return outcome;
    if (!this.hasHiddenState && !this.recurring.has(touched) && !run.mutant) {
      this.recurring.add(touched);
      this.hasHiddenState = touchedBy(await this.runAsLeft(run)) === "";
    }
    if (this.hasHiddenState) this.spoil();
    return outcome;
  }

  private spoil(): void {
    [this.usual, this.current, this.host.dirty] = [undefined, undefined, true];
  }

  private async runAsLeft(run: Run): Promise<Outcome> {
    if (run.mocks?.some(({ n, v }) => n.startsWith(loadPrefix) && v.k === "path"))
      return { status: "invalid", detail: "a variable that is read on import cannot name a temporary folder" };
    const pins = pinsOf(run);
    const wanted = keyOf(pins);
    if (this.host.dirty) this.restore();
    if (wanted === unpinned && this.usual && this.usual !== this.current) this.resume(this.usual);
    if (this.host.dirty || wanted !== this.pinned) {
      const failure = await this.reload(pins);
      if (failure) return failure;
    }
    if (this.program.stale) {
      await this.asLoading(() => this.program.refresh());
      this.keepCopy();
      // A witness may have got by without them, on values that it made up.
      if (supply(this.program.catalog.variables ?? {})) {
        this.spoil();
        return this.runAsLeft(run);
      }
    }
    const outcome = await new Execution(run, this.program, this.host, this.state, this.config).outcome();
    // The plan, or its variables, may have given an exit handler something to do.
    if (this.host.dirty || Object.keys(pins).length > 0) {
      const effect = await this.rehearseDeferred();
      if (effect) outcome.effects = [...(outcome.effects ?? []), effect];
    }
    return outcome;
  }
}
