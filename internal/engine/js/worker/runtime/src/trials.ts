// Runs a test of the project's again, with its file's hooks, once for each mutant that could change it. The runner
// resets nothing meanwhile, so a failure is a kill only if the test passes again without the mutant.
import { original, realGlobal, realProcess } from "./bridge.ts";
import type { Probes } from "./probes.ts";
import { type AnyFunction, isThenable } from "./wire.ts";

/** Bounds on the repeats of one test file: their number, and their processor time in microseconds. */
const mostRepeats = 5000;
const mostTime = 5_000_000;
/** A repeat that takes this many times the steps of the first run, and some, is taken for endless. */
const stepsFactor = 50;
const spareSteps = 200_000;
/** A repeat that waits or computes for this long, in microseconds, decides nothing. */
const longestRepeat = 1_000_000;
/** A tick with less work than this was spent waiting. Even a very busy machine gives a process more. */
const [tick, leastWork] = [250_000, 2000];

const [realInterval, realClear] = [original(realGlobal, "setInterval"), original(realGlobal, "clearInterval")];

/** A hook, with the part of the file whose tests it serves. */
export interface Hook {
  isBefore: boolean;
  start: number;
  end: number;
  body: AnyFunction;
}

type Run = (self: unknown, args: unknown[]) => unknown;
type Step = () => unknown;
type Verdict = "passed" | "failed" | "stalled";

interface Test {
  setUp: Step[];
  run: Step;
  tearDown: Step[];
}

/** Matches the checks that tell the runner of a failure and throw nothing, or that count their own uses. */
const failsQuietly = /Snapshot|\.(soft|snapshot|assertions|plan)\(|\b(t|ctx|context)\.test\(/;

/** The runner takes a callback's call for the end of the test, so such a body cannot be run twice. */
function takesCallback(body: AnyFunction, args: unknown[]): boolean {
  const last = args[body.length - 1];
  return typeof last === "function" && !("expect" in last);
}

function processorTime(): number {
  const { user, system } = realProcess.cpuUsage();
  return user + system;
}

export class Trials {
  isRepeating = false;
  /** Says that what runs is part of a test which can be repeated. */
  isInTest = false;
  private readonly afterHooks: Hook[] = [];
  /** The hooks that have run for the coming test. It is undefined if one of them cannot run again. */
  private setUp: Step[] | undefined = [];
  /** Grows as each test begins. A runner goes on to the next when one is late, or leaves an error unhandled. */
  private turn = 0;
  private repeats = 0;
  private time = 0;

  constructor(
    private readonly probes: Probes,
    private readonly alive: Set<number>,
    private readonly write: (line: object) => void,
    /** If it is not 0, it replaces the bounds on all repeats. */
    private readonly seconds: number,
  ) {}

  private takeOver(isInTest: boolean): number {
    // What has been infected so far must be news to the code that follows.
    if (isInTest !== this.isInTest) {
      const infected = this.probes.infected.take();
      if (this.isInTest && !this.isRepeating && infected.length > 0) this.write({ undecided: infected });
    }
    this.isInTest = isInTest;
    this.isRepeating = false;
    this.probes.mutant = -1;
    this.probes.steps = Number.MAX_SAFE_INTEGER;
    // What only a repeat has fired must be news to the next test.
    this.probes.hits.take();
    return ++this.turn;
  }

  hook(hook: Hook): Run {
    if (!hook.isBefore) this.afterHooks.push(hook);
    return (self, args) => {
      if (hook.isBefore && takesCallback(hook.body, args)) this.setUp = undefined;
      this.takeOver(hook.isBefore && this.setUp !== undefined);
      if (hook.isBefore) this.setUp?.push(() => hook.body.apply(self, args));
      return hook.body.apply(self, args);
    };
  }

  test(position: number, body: AnyFunction): Run {
    const declared = this.afterHooks.length;
    return (self, args) => {
      const { setUp } = this;
      const turn = this.takeOver(setUp !== undefined && !takesCallback(body, args));
      this.setUp = [];
      const run = () => body.apply(self, args);
      if (setUp === undefined || !this.isInTest) return run();
      const tearDown = this.hooksAfter(position, declared).map((hook) => () => hook.body.call(self));
      return this.runAndRepeat({ setUp, run, tearDown }, !failsQuietly.test(String(body)), turn).finally(() => {
        if (turn !== this.turn) return;
        this.probes.infected.take();
        this.takeOver(false);
      });
    };
  }

  /** Lists those of a test, innermost first. A block that is repeated declares its hooks each time. */
  private hooksAfter(position: number, declared: number): Hook[] {
    const nearestFirst = [...this.afterHooks.slice(0, declared).reverse(), ...this.afterHooks.slice(declared)];
    const own = nearestFirst.filter(({ start, end }) => start <= position && position < end);
    const text = (hook: Hook) => `${hook.start} ${hook.body}`;
    return own
      .filter((hook, i) => own.findIndex((other) => text(other) === text(hook)) === i)
      .sort((a, b) => b.start - a.start);
  }

  private async runAndRepeat({ setUp, run, tearDown }: Test, isRepeatable: boolean, turn: number): Promise<void> {
    const { probes } = this;
    const infected = () => probes.infected.take().filter((mutant) => this.alive.has(mutant));
    try {
      await run();
    } catch (error) {
      // It may fail only here, where it has no network.
      this.write({ undecided: infected() });
      throw error;
    }
    const [open, way] = [infected(), probes.hits.take()];
    if (!isRepeatable) this.write({ undecided: open });
    if (!isRepeatable || open.length === 0) return;
    this.write({ trials: 1 });
    const limit = (Number.MAX_SAFE_INTEGER - probes.steps) * stepsFactor + spareSteps;
    const test = [...setUp, run];
    await this.repeat([tearDown], -1, limit, turn);
    const survived = await this.tryMutants(way, (mutant) => this.repeat([test, tearDown], mutant, limit, turn));
    // The runner is about to tear down, and must find the test as it left it.
    await this.repeat([test], -1, limit, turn);
    const undecided = open.filter((mutant) => this.alive.has(mutant) && !survived.includes(mutant));
    this.write({ survived, undecided, trials: -1 });
  }

  /** Returns the mutants that survive. way has the probes that the test fired in its first run. */
  private async tryMutants(way: number[], repeat: (mutant: number) => Promise<Verdict>): Promise<number[]> {
    const survived: number[] = [];
    if ((await repeat(-1)) !== "passed") return survived;
    // If the first run went another way, as before a cache was filled, a mutant may have failed it.
    const isAlike = way.every((probe) => this.probes.hits.has(probe));
    for (const mutant of this.probes.infected.take().filter((mutant) => this.alive.has(mutant))) {
      const verdict = await repeat(mutant);
      if (verdict === "passed") {
        if (isAlike) survived.push(mutant);
        continue;
      }
      if (verdict === "stalled") {
        // It would keep each other test waiting too.
        this.alive.delete(mutant);
        this.write({ undecided: [mutant] });
      }
      if (verdict === "stalled" || (await repeat(-1)) !== "passed") break;
      this.alive.delete(mutant);
      this.write({ killed: [mutant] });
    }
    return survived;
  }

  private async repeat(stages: Step[][], mutant: number, limit: number, turn: number): Promise<Verdict> {
    const isSpent = this.seconds
      ? this.time > this.seconds * 1e6
      : ++this.repeats > mostRepeats || this.time > mostTime;
    if (turn !== this.turn || isSpent) return "stalled";
    const started = processorTime();
    this.isRepeating = true;
    Object.assign(this.probes, { mutant, steps: limit });
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<Verdict>((resolve) => {
      let [spent, worked] = [0, started];
      timer = realInterval(() => {
        const work = processorTime() - worked;
        worked += work;
        spent += work < leastWork ? tick : work;
        if (spent >= longestRepeat) resolve("stalled");
      }, tick / 1000);
    });
    const verdict = await Promise.race([inOrder(stages), late]);
    realClear(timer);
    this.time += processorTime() - started;
    return turn === this.turn ? verdict : "stalled";
  }
}

/** Runs each stage up to its first failure. */
async function inOrder(stages: Step[][]): Promise<Verdict> {
  let verdict: Verdict = "passed";
  for (const steps of stages) {
    try {
      for (const step of steps) {
        const result = step();
        if (isThenable(result)) await result;
      }
    } catch {
      verdict = "failed";
    }
  }
  return verdict;
}
