// The $assay of a run of the project's own tests. It records what they run and pass in, and runs each test again
// with the mutants that could change it.
import fs from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { type Bridge, bridge, original } from "./bridge.ts";
import { encoding, limits } from "./encode.ts";
import { Probes } from "./probes.ts";
import { Sightings } from "./sightings.ts";
import { Trials } from "./trials.ts";
import type { AnyFunction } from "./wire.ts";

const { config } = bridge as Bridge;
const { record = "", mutants = [], seconds = 0 } = config.observing ?? {};
// A test may replace these.
const [openSync, writeSync] = [original(fs, "openSync"), original(fs, "writeSync")];
const { stringify } = JSON;
const descriptor = openSync(record, "a");

function write(line: object): void {
  writeSync(descriptor, `${stringify(line)}\n`);
}

/** Reads the mutants that the files before this one have killed. */
function killedSoFar(): number[] {
  const lines = original(fs, "readFileSync")(record, "utf8").matchAll(/^\{"killed":\[(\d+)\]\}$/gm);
  return [...lines].map(([, mutant]) => Number(mutant));
}

/** Makes a function run another's code. Runners tell what a test takes from its length and its text. */
function disguised(body: AnyFunction, run: (self: unknown, args: unknown[]) => unknown): AnyFunction {
  return new Proxy(body, {
    apply: (_, self, args) => run(self, args),
    get: (target, key) => (key === "toString" ? () => target.toString() : Reflect.get(target, key)),
  });
}

class Observer extends Probes {
  private readonly sightings = new Sightings(config, write);
  private readonly trials: Trials;

  constructor() {
    super(config.probes, config.mutants);
    const killed = new Set(killedSoFar());
    this.trials = new Trials(this, new Set(mutants.filter((mutant) => !killed.has(mutant))), write, seconds);
    const [hits, infected, untried] = [new Set<number>(), new Set<number>(), new Set<number>()];
    const once = (seen: Set<number>, id: number) => !this.trials.isRepeating && seen.size < seen.add(id).size;
    this.hits.onAdd = (id) => once(hits, id) && write({ hit: id });
    this.infected.onAdd = (id) => {
      if (once(infected, id)) write({ infected: [id] });
      // No repeat shows what it does on import, in a hook for a whole block, or in another process.
      if (!this.trials.isInTest && once(untried, id)) write({ undecided: [id] });
    };
  }

  protected override overrun(): void {
    throw new Error("it does not end");
  }

  called(entry: number, self: () => unknown, args: ArrayLike<unknown>): void {
    if (!this.trials.isRepeating && seconds === 0) this.sightings.note(entry, self, Array.from(args));
  }

  hook(isBefore: boolean, start: number, end: number, body: AnyFunction): AnyFunction {
    return disguised(body, this.trials.hook({ isBefore, start, end, body }));
  }

  trial(position: number, body: AnyFunction): AnyFunction {
    return disguised(body, this.trials.test(position, body));
  }
}

Object.assign(limits, config.limits);
encoding.folders = [config.host?.stage ?? "", config.host?.original ?? "", homedir(), tmpdir(), hostname()].filter(
  (text) => text.length > 5 && text !== "localhost",
);

export const host = new Observer();
