// Runs one plan, step by step, in the order in which its printed test would.
import { Builder } from "./build.ts";
import { effectful } from "./effects.ts";
import { encode, limits } from "./encode.ts";
import { configured } from "./environment.ts";
import { describeThrown } from "./errors.ts";
import { Fixtures } from "./fixtures.ts";
import { changedFiles, removeFolder } from "./folder.ts";
import type { Host } from "./host.ts";
import { finishLeftovers } from "./leftovers.ts";
import { nextTurn } from "./loop.ts";
import type { Program } from "./program.ts";
import { visit } from "./requests.ts";
import { aside, beginSession, consult, Session, session } from "./session.ts";
import type { State } from "./state.ts";
import { emptyStorage, fillStorage } from "./storage.ts";
import { resetTimers, runPendingTimers, settle } from "./timers.ts";
import { Trace } from "./trace.ts";
import { Rendering } from "./views.ts";
import {
  type Callable,
  type Config,
  type Entry,
  isObject,
  isThenable,
  type Outcome,
  type Run,
  type StepResult,
  type Value,
} from "./wire.ts";

const maxSteps = 200_000;
const harmless = /^(global:console\.|clock$|random$)/;
const changeable = new Set(["list", "tuple", "record", "stub", "map", "set", "bytes", "time", "make"]);

function isIterator(value: unknown): value is Iterator<unknown> | AsyncIterator<unknown> {
  return isObject(value) && /Generator|Iterator/.test(String(Reflect.get(value, Symbol.toStringTag) ?? ""));
}

async function drain(iterator: Iterator<unknown> | AsyncIterator<unknown>): Promise<Value> {
  const items: unknown[] = [];
  const async = Symbol.asyncIterator in iterator;
  while (items.length < limits.yields) {
    const next = iterator.next();
    const { done, value } = (isThenable(next) ? await settle(next) : next) as IteratorResult<unknown>;
    if (done) break;
    items.push(value);
  }
  const list = encode(items);
  if (list.k !== "list") return list;
  const hasMore = items.length === limits.yields;
  return { k: "yields", i: list.i, n: async ? "async" : undefined, t: hasMore ? "more" : undefined };
}

/** Sums up the state of an exported object or class, so that a change to it shows. */
function fingerprint(holder: unknown): string {
  try {
    // Private fields cannot be seen, so they are taken to change.
    if (isObject(holder) && /\bthis\.#/.test(String(holder.constructor))) return String(process.hrtime.bigint());
    const own: Record<symbol, unknown> = { ...(holder as object) };
    return JSON.stringify([own, Object.getOwnPropertySymbols(own).map((key) => own[key])], (_, part) =>
      part instanceof Map || part instanceof Set ? [...part] : part,
    );
  } catch {
    return "";
  }
}

export class Execution {
  private readonly fixtures: Fixtures;
  private readonly builder: Builder;
  private readonly steps: StepResult[] = [];
  private readonly around = new Set<number>();
  private hits: number[] = [];
  private controls: Value[] | undefined;

  constructor(
    private readonly run: Run,
    private readonly program: Program,
    private readonly host: Host,
    private readonly state: State,
    private readonly config: Config,
  ) {
    this.fixtures = new Fixtures(program);
    this.builder = new Builder(program, this.fixtures.values);
  }

  async outcome(): Promise<Outcome> {
    const { host, run } = this;
    const trace = run.trace ? new Trace() : undefined;
    const known = effectful.size;
    host.steps = maxSteps;
    host.emptyCaches();
    beginSession(false);
    resetTimers();
    host.hits.take();
    host.infected.take();
    host.mutant = run.mutant || -1;
    host.trace = trace?.compare;
    host.traceCall = trace?.call;

    const outcome: Outcome = { steps: this.steps, compares: trace?.compares };
    try {
      for (const [name, definition] of this.fixtures.needed(run)) await this.fixtures.setUp(name, definition);
      for (const mock of run.mocks ?? []) session.mocks.set(mock.n, this.builder.value(mock.v));
      session.isAtDoor = Boolean(this.program.catalog.callables[run.steps[run.focus].call]?.entry);
      this.state.begin();
      fillStorage();
      for (let i = 0; i < run.steps.length && !this.steps.at(-1)?.thrown && session.status === ""; i++)
        await this.step(i);
      if (session.mocks.has("pending")) await this.finishTurn();
      if (session.calls.length > 0)
        outcome.calls = session.calls.map(({ label, args }) => ({ label, args: args.map((arg) => encode(arg)) }));
      if (session.folder !== "") outcome.files = changedFiles();
    } catch (error) {
      session.fail("invalid", error instanceof Error ? error.message : "an argument could not be built");
    }
    const stored = emptyStorage();
    if (stored.length > 0) outcome.files = [...(outcome.files ?? []), ...stored];
    await this.fixtures.tearDown();
    await finishLeftovers();
    this.noteAround();
    this.state.end(!run.mutant);
    removeFolder();
    if (this.controls) await this.passHooks();
    outcome.controls = this.controls;
    host.mutant = -1;
    host.trace = host.traceCall = undefined;

    if (!run.mutant)
      Object.assign(outcome, { hits: this.hits, around: [...this.around], infected: host.infected.take() });
    if (session.status !== "") Object.assign(outcome, { status: session.status, detail: session.detail });
    // Where every variable is set, code logs and times itself. That needs no mock unless it changes a result.
    if (configured !== undefined) for (const id of session.used) if (harmless.test(id)) session.used.delete(id);
    if (session.used.size > 0) outcome.used = [...session.used];
    if (session.offered.size > 0 && !run.mutant) outcome.offered = [...session.offered];
    if (session.effects.length > 0) outcome.effects = session.effects;
    if (effectful.size > known) outcome.learned = true;
    return outcome;
  }

  /** Lets the promises that the code did not await go on, as the printed test does. */
  private async finishTurn(): Promise<void> {
    const { uses } = session;
    await nextTurn();
    if (session.uses > uses) consult("pending");
    this.noteHits();
  }

  /** Runs the project's hooks between two tests, which empty the stores and the mock server that a view has filled. */
  private async passHooks(): Promise<void> {
    const hooks = this.program.loader.between?.() ?? [];
    await aside(new Session(true), async () => {
      // One that fails does so for the printed test too, which is then not offered.
      for (const hook of hooks) await settle((async () => hook())()).catch(() => {});
    });
    if (hooks.length > 0) this.state.remember();
    this.host.hits.take();
  }

  private async enter(callable: Callable, entry: Entry, inputs: Value[], into: StepResult): Promise<void> {
    const args = this.builder.args(entry.script ? inputs : inputs.slice(0, -1), false);
    const rendering = entry.script ? undefined : new Rendering(callable, entry, this.program, this.builder);
    this.controls = rendering && [];
    session.isTidied = rendering !== undefined && Boolean(this.program.loader.between?.().length);
    this.noteAround();
    try {
      if (entry.script) into.value = { k: "answer", f: await visit(callable, entry, entry.script, this.program, args) };
      if (rendering) {
        const { parts, controls, isLate } = await rendering.show(args, inputs.at(-1)?.i ?? []);
        [into.value, into.awaited, this.controls] = [{ k: "answer", f: parts }, isLate, controls];
      }
    } catch (error) {
      into.thrown = describeThrown(error, this.host, this.config);
    }
    this.noteHits();
  }

  private noteHits(): void {
    const taken = this.host.hits.take();
    this.hits = this.hits.length === 0 ? taken : [...new Set([...this.hits, ...taken])];
  }

  private noteAround(): void {
    for (const probe of this.host.hits.take()) this.around.add(probe);
  }

  private async step(index: number): Promise<void> {
    const step = this.run.steps[index];
    const inputs = step.args ?? [];
    const result: StepResult = {};
    this.steps.push(result);
    if (step.call === "") {
      this.builder.results.push(this.builder.value(inputs[0]));
      return;
    }
    const callable = this.program.callable(step.call);
    if (callable.entry) return this.enter(callable, callable.entry, inputs, result);
    const receiver = step.recv && this.builder.value(step.recv);
    if (step.recv && (receiver === undefined || receiver === null) && !this.run.mutant)
      throw new Error(`there is no object to call ${callable.name} on`);
    const args = this.builder.args(inputs, callable.variadic);
    const isFocus = index === this.run.focus;
    const watched = (i: number) =>
      isFocus && changeable.has(inputs[i].k) && !(callable.variadic && i === inputs.length - 1);
    const before = inputs.map((_, i) => (watched(i) ? JSON.stringify(encode(args[i])) : ""));
    const holder = this.program.holder(callable);
    const holderBefore = holder && fingerprint(holder);

    this.noteAround();
    this.host.last = -1;
    const value = await this.call(callable, receiver, args, result, index);
    // Calling the closure that the focus returned is the point of testing its maker.
    const continuesFocus = callable.name === "()" && Number(step.recv?.t ?? 0) === this.run.focus;
    if (isFocus || continuesFocus) this.noteHits();
    if (holder && fingerprint(holder) !== holderBefore) this.host.state(true);
    this.builder.results.push(value.result);
    if (result.thrown) {
      const { n: name = "", t: message = "" } = result.thrown.value;
      if (index < this.run.focus) session.fail("invalid", `${callable.name} threw ${name} ${message}`.trim());
      return;
    }
    if (index >= this.run.focus) result.value ??= encode(value.result, callable.form === "constructor");
    before.forEach((old, i) => {
      // Options that a function fills with its defaults are its own business, if it has a result to show.
      const incidental = value.result !== undefined && /^opts?$|options/i.test(callable.params[i]);
      const now = old === "" || incidental ? undefined : encode(args[i]);
      if (now && JSON.stringify(now) !== old)
        result.changed = [...(result.changed ?? []), { n: callable.params[i], v: news(now, old) }];
    });
    if (
      index >= this.run.focus &&
      !result.awaited &&
      session.mocks.has("timers") &&
      index === this.run.steps.length - 1
    ) {
      runPendingTimers();
      this.noteHits();
    }
  }

  /** The result is boxed, so that returning it cannot await it. */
  private async call(
    callable: Callable,
    receiver: unknown,
    args: unknown[],
    into: StepResult,
    index: number,
  ): Promise<{ result: unknown }> {
    let result: unknown;
    let draining = false;
    try {
      result = this.program.call(callable, receiver, args);
      if (isThenable(result) && callable.form !== "constructor") {
        into.awaited = true;
        result = await settle(result);
      }
      draining = index >= this.run.focus && isIterator(result);
      if (draining && isIterator(result)) into.value = await drain(result);
    } catch (error) {
      if (draining && !callable.generator) session.fail("invalid", "the iterator that it returns throws");
      into.thrown = describeThrown(error, this.host, this.config);
    }
    return { result };
  }
}

/** Returns a changed value without the properties of an instance that are as they were. */
function news(now: Value, before: string): Value {
  const changed = now.f?.filter((field) => !before.includes(JSON.stringify(field)));
  return now.k === "object" && changed?.length ? { ...now, f: changed } : now;
}
