// Finds what a plan changed in the project's modules and in the runtime, and how its test can undo that.
import { Globals } from "./globals.ts";
import type { Host } from "./host.ts";
import type { Variable } from "./probes.ts";
import { consult, session } from "./session.ts";
import { type Contents, contentsOf, currentValue } from "./snapshot.ts";
import { type Config, keptPrefix, type Members, settingPrefix } from "./wire.ts";

const cacheName = /cache|memo|interned/i;

/** A variable, as it was. */
interface Remembered {
  file: string;
  variable: Variable;
  value: unknown;
  contents: Contents[];
}

/** Reports whether a mock gives answers that could end up in a cache. */
function givesAnswers(id: string): boolean {
  return /^(import:|env:|setting:|global:fetch$|clock$|random$)/.test(id);
}

export class State {
  private readonly globals = new Globals();
  private variables: Remembered[] = [];
  private caches: Remembered[] = [];
  private restorers: (() => void)[] = [];

  constructor(
    private readonly host: Host,
    private readonly config: Config,
  ) {}

  private snapshot(caches: boolean): Remembered[] {
    const seen = new Set<unknown>([globalThis, process, console]);
    const skips = (key: string) => !caches && cacheName.test(key);
    const chosen = this.host.variables.filter(({ variable }) => (variable[2] === "cache") === caches);
    return chosen.map(({ file, variable }) => {
      const value = currentValue(variable);
      return { file, variable, value, contents: contentsOf(value, seen, skips) };
    });
  }

  /** Takes the present state for the one that every plan must leave. */
  remember(): void {
    this.globals.remember();
    this.variables = this.snapshot(false);
  }

  /** Applies the running plan's settings. */
  begin(): void {
    this.host.altered.clear();
    // What real code puts in a cache is good for every test, but a mock's answer is not.
    this.caches = [...session.mocks.keys()].some(givesAnswers) ? this.snapshot(true) : [];
    for (const [id, value] of session.mocks) {
      if (id.startsWith(settingPrefix)) this.applySetting(JSON.parse(id.slice(settingPrefix.length)), value);
    }
  }

  private applySetting([file, name, ...path]: string[], value: unknown): void {
    const owner = this.variables.find((other) => other.file === file && other.variable[0] === name);
    const key = path.pop() ?? "";
    const holder = path.reduce((object, step) => object[step] as Members, owner?.value as Members);
    const original = holder[key];
    holder[key] = value;
    this.restorers.push(() => Reflect.set(holder, key, original));
  }

  /** Undoes the running plan's changes, or arranges for that. With report, it notes what the plan's test must do. */
  end(report: boolean): void {
    for (const restore of this.restorers.splice(0).reverse()) restore();
    for (const remembered of [...this.variables, ...this.caches]) {
      const { variable, value, contents } = remembered;
      const changed = contents.filter((part) => part.hasChanged() || this.host.altered.has(part.object));
      const isAssigned = !Object.is(currentValue(variable), value);
      if ((changed.length === 0 || session.applications.has(value)) && !isAssigned) continue;
      this.host.dirty = true;
      if (report) this.report(remembered, isAssigned ? undefined : changed);
      // A package is not loaded again with the project's modules.
      if (variable[2] === "imported") for (const part of changed) part.restoreProperties();
    }
    // The next load would take a change to the runtime for its own, and so would the next plan.
    const isExpected = [...session.mocks.keys()].some((id) => id.startsWith(keptPrefix));
    for (const path of this.globals.undo(this.host.dirty || isExpected)) {
      // A renderer keeps flags of its own there.
      if (report && !(session.isAtDoor && /^(__|IS_)/.test(path[1])))
        consult(keptPrefix + JSON.stringify(["", ...path]));
    }
  }

  /** Chooses how a test undoes changes to objects in a variable or, with none given, to the variable itself. */
  private report({ file, variable: [name, , kind] }: Remembered, changed: Contents[] | undefined): void {
    const isOwn = file === this.config.ownName && kind !== "imported";
    const isReachable = (part: Contents) =>
      part.path?.every((key) => !this.config.hidden.includes(key)) &&
      !(part.object instanceof Date) &&
      !this.host.altered.has(part.object);
    if (!isOwn && (kind === "public" || kind === "imported") && changed?.every(isReachable)) {
      for (const { path = [] } of changed) consult(keptPrefix + JSON.stringify([file, name, ...path]));
    } else if (isOwn || (this.config.reloadsAll && kind !== "imported")) {
      consult("module");
    } else {
      session.effects.push({ kind: "state", via: `a change to ${name}`, on: file });
    }
  }
}
