import { dirname } from "node:path";
import type { Effect } from "./wire.ts";

/** What the running plan has asked for and done. Loading the module counts as a plan. */
export class Session {
  status = "";
  detail = "";
  readonly used = new Set<string>();
  /** The imported functions whose answers came from something other than their arguments. */
  readonly offered = new Set<string>();
  /** The imported hooks that gave null, or an object with nothing in a member. */
  readonly emptyHooks = new Set<string>();
  readonly effects: Effect[] = [];
  readonly mocks = new Map<string, unknown>();
  readonly calls: { label: string; args: unknown[] }[] = [];
  /** The plan's strings, to tell whether a path stems from an input. */
  readonly strings: string[] = [];
  /** The calls into imported modules that have not ended, outermost first. */
  readonly importedCalls: string[] = [];
  /** The environment variables that the plan has set or removed. */
  readonly variables = new Map<string, string | undefined>();
  /** Counts the uses of dependencies that are safe only while a test's mocks are in place. */
  uses = 0;
  /** The plan's temporary folder, once a Path has needed it. */
  folder = "";
  printed = 0;
  /** Modules are being evaluated. What they put off until later is rehearsed as loading, but without this. */
  importing = false;

  /** The plan is at an entry point, whose test leaves the clock, chance, the console and the runner's variables as they are. */
  isAtDoor = false;
  /** It renders a view, and the project's own hooks clear up after that. A test with modules of its own would be out of their reach. */
  isTidied = false;
  /** Those that it sends requests to. What one builds for itself on its first request is no state that a test must undo. */
  readonly applications = new Set<unknown>();

  constructor(readonly loading: boolean) {}

  /** Ends the plan. The status stands even if the code catches what this throws. */
  stop(status: string, detail: string): never {
    this.fail(status, detail);
    throw new Error(detail);
  }

  fail(status: string, detail: string): void {
    if (this.status === "") {
      this.status = status;
      this.detail = detail;
    }
  }

  /** Notes that the imported function under way, if there is one, consults the program's state. */
  offer(): void {
    if (this.importedCalls.length > 0 && !this.isAtDoor) this.offered.add(this.importedCalls[0]);
  }

  stemsFromInput(text: string): boolean {
    const stems = (input: string) =>
      input.length > 1 ? text.includes(input) || text === dirname(input) : text === input;
    return this.strings.some(stems);
  }
}

export let session = new Session(true);

export function beginSession(loading: boolean): void {
  session = new Session(loading);
}

/** Runs some work in a session of its own, and returns that. */
export async function aside(other: Session, work: () => Promise<void>): Promise<Session> {
  const current = session;
  session = other;
  try {
    await work();
  } finally {
    session = current;
  }
  return other;
}

const leftReal =
  /^(timers|clock|random|pending|env:(NODE_ENV|MODE|DEV|PROD|SSR|TEST|BASE_URL))$|^global:(console|FinalizationRegistry)\./;

/** Notes that the plan touched a dependency, and returns its replacement if it has one. */
export function consult(id: string): unknown {
  if (session.isAtDoor && leftReal.test(id) && !session.mocks.has(id)) return undefined;
  if (session.isTidied && id === "module") return undefined;
  session.used.add(id);
  if (id !== "module" && !id.startsWith("global:console.")) session.uses++;
  return session.mocks.get(id);
}
