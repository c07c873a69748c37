import { effectful } from "./effects.ts";
import { Probes } from "./probes.ts";
import { consult, session } from "./session.ts";
import { isThenable } from "./wire.ts";

/** The probes of a worker, which also tie rewritten code to the running plan. */
export class Host extends Probes {
  /** The module's state may differ from what loading it left. */
  dirty = false;

  protected override overrun(): void {
    session.stop("looped", "it did not end within the limit on loop steps");
  }

  override state(visible: boolean): void {
    if (session.loading) return;
    this.dirty = true;
    if (visible) consult("module");
  }

  /** An imported function becomes a dependency once an effect has been seen during a call to it. */
  override imported(id: string, holder: unknown, member: string | undefined): unknown {
    if (session.mocks.has(id)) return consult(id);
    const real = super.imported(id, holder, member);
    if (typeof real !== "function" || session.loading) return real;
    return (...args: unknown[]) => {
      if (effectful.has(id)) {
        consult(id);
        throw new Error(`${id} is not mocked`);
      }
      const open = session.importedCalls;
      const close = () => void open.splice(open.lastIndexOf(id), 1);
      let result: unknown;
      open.push(id);
      try {
        result = real(...args);
      } finally {
        if (!isThenable(result)) close();
      }
      // A query builder runs when its then is called, so only a true promise is watched. Others stay open.
      return result instanceof Promise ? result.finally(close) : result;
    };
  }
}
