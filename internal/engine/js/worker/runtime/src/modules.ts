// Gives each plan the project's modules as its printed test will find them.
import { exitHandlers } from "./ambient.ts";
import { setClockPhase } from "./clock.ts";
import { isHarmful } from "./effects.ts";
import { pinVariables } from "./environment.ts";
import { Execution } from "./execute.ts";
import type { Host } from "./host.ts";
import { rehearse } from "./leftovers.ts";
import type { Program } from "./program.ts";
import { beginSession, session } from "./session.ts";
import { State } from "./state.ts";
import { nextTurn, resetTimers, setTimerPhase, takeTimers } from "./timers.ts";
import { type AnyFunction, type Config, type Effect, loadPrefix, type Outcome, type Run } from "./wire.ts";

const maxLoadSteps = 200_000_000;

type Pins = Record<string, string | undefined>;

/** Returns the variables that a plan sets before it loads the module. */
function pinsOf({ mocks = [] }: Run): Pins {
  const pins = mocks.filter(({ n }) => n.startsWith(loadPrefix));
  return Object.fromEntries(
    pins.map(({ n, v }) => [n.slice(loadPrefix.length), v.k === "str" ? (v.t ?? "") : undefined]),
  );
}

export class Modules {
  private readonly state: State;
  /** The pins of the latest load, as text. */
  private pinned: string | undefined;
  /** The timers and exit handlers that the latest load left. */
  private deferred: AnyFunction[] = [];

  constructor(
    private readonly program: Program,
    private readonly host: Host,
    private readonly config: Config,
  ) {
    this.state = new State(host, config);
  }

  private async asLoading<T>(work: () => Promise<T>): Promise<T> {
    beginSession(true);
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
    }
  }

  /** Evaluates the modules afresh, and returns the exports of the file under test. */
  load(pins: Pins): Promise<unknown> {
    if (this.pinned !== undefined) pinVariables(pins);
    this.pinned = JSON.stringify(Object.entries(pins));
    this.deferred = [];
    this.host.dirty = true;
    return this.asLoading(() => this.program.load());
  }

  /** Runs what the modules have put off until later, and returns the first effect that it tries. */
  async rehearseDeferred(): Promise<Effect | undefined> {
    if (this.deferred.length > 0) this.host.dirty = true;
    return rehearse(this.deferred);
  }

  /** Returns the outcome of a plan under whose variables the modules do not load quietly. */
  private async reload(pins: Pins): Promise<Outcome | undefined> {
    try {
      await this.load(pins);
    } catch (error) {
      return { status: "invalid", detail: `importing it throws ${String(error).split("\n")[0]}` };
    }
    const effect = session.effects.find(isHarmful);
    if (effect === undefined && session.status === "") return undefined;
    this.host.dirty = true;
    return { status: "invalid", detail: effect ? `importing it calls ${effect.via}` : session.detail };
  }

  async run(run: Run): Promise<Outcome> {
    const pins = pinsOf(run);
    if (this.host.dirty || JSON.stringify(Object.entries(pins)) !== this.pinned) {
      const failure = await this.reload(pins);
      if (failure) return failure;
    }
    if (this.program.stale) await this.asLoading(() => this.program.refresh());
    const outcome = await new Execution(run, this.program, this.host, this.state, this.config).outcome();
    // The plan, or its variables, may have given an exit handler something to do.
    if (this.host.dirty || Object.keys(pins).length > 0) {
      const effect = await this.rehearseDeferred();
      if (effect) outcome.effects = [...(outcome.effects ?? []), effect];
    }
    return outcome;
  }
}
