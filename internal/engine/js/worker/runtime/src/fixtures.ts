// Sets up the fixtures that a plan names, afresh, as the runner will for its test.
import type { Program } from "./program.ts";
import { settle } from "./timers.ts";
import type { AnyFunction, Members, Run, Value } from "./wire.ts";

export class Fixtures {
  readonly values: Members = {};
  private readonly tearDowns: (() => Promise<unknown>)[] = [];

  constructor(private readonly program: Program) {}

  /** Lists the fixtures that a plan needs, in order, each with its definition. */
  needed({ steps, mocks = [] }: Run): Map<string, unknown> {
    const found = new Map<string, unknown>();
    const visit = (value: Value): void => {
      const maker = value.k === "make" ? this.program.catalog.callables[value.n ?? ""] : undefined;
      for (const name of maker?.fixtures ?? []) found.set(name, maker && this.program.definitions(maker)[name]);
      value.i?.forEach(visit);
      for (const field of value.f ?? []) visit(field.v);
    };
    for (const step of steps) step.args?.forEach(visit);
    for (const mock of mocks) visit(mock.v);
    return found;
  }

  async setUp(name: string, definition: unknown): Promise<void> {
    if (typeof definition !== "function") {
      this.values[name] = definition;
      return;
    }
    const given = new Promise<void>((resolve, reject) => {
      let release = () => {};
      const use = (value: unknown) => {
        this.values[name] = value;
        resolve();
        return new Promise<void>((resume) => {
          release = resume;
        });
      };
      const ended = (async () => (definition as AnyFunction)(this.values, use))();
      ended.then(() => reject(new Error(`the fixture ${name} gives no value`)), reject);
      this.tearDowns.unshift(() => {
        release();
        return ended;
      });
    });
    await settle(given);
  }

  /** A test whose fixture fails to clear up fails when it is verified. */
  async tearDown(): Promise<void> {
    for (const tearDown of this.tearDowns) await settle(tearDown().catch(() => {}));
  }
}
