import { types } from "node:util";
import { bridge } from "./bridge.ts";
import { effectful } from "./effects.ts";
import { Probes, type Variable } from "./probes.ts";
import { consult, session } from "./session.ts";
import { whileLoaderWorks } from "./timers.ts";
import { type AnyFunction, isObject, isThenable } from "./wire.ts";

/** The probes of a worker, which also tie rewritten code to the running plan. */
export class Host extends Probes {
  /** The module's state may differ from what loading it left. */
  dirty = false;
  /** The latest copy of each file that has loaded, after those that it imports. */
  files = new Map<string, { variables: Variable[]; resets: (() => void)[] }>();
  /** The objects whose private fields the running plan may have changed. */
  readonly altered = new Set<unknown>();

  override watch(file: string, variables: Variable[]): void {
    this.files.set(file, { variables, resets: this.resets.splice(0) });
  }

  get variables(): { file: string; variable: Variable }[] {
    return [...this.files].flatMap(([file, { variables }]) => variables.map((variable) => ({ file, variable })));
  }

  emptyCaches(): void {
    for (const { resets } of this.files.values()) for (const reset of resets) reset();
  }

  override importing<T>(module: Promise<T>): Promise<T> {
    return bridge ? whileLoaderWorks(module) : module;
  }

  override alters(object: unknown): void {
    if (!session.loading) this.altered.add(object);
  }

  protected override overrun(): void {
    session.stop("looped", "it did not end within the limit on loop steps");
  }

  override state(visible: boolean, foreign = false): void {
    if (session.loading) return;
    this.dirty = true;
    if (visible) consult("module");
    if (foreign) session.offer();
  }

  /** What a mock put in a cache would reach the next test, unless each has its own module. */
  override cached(): void {
    if (!session.loading && session.mocks.size > 0) consult("module");
  }

  /** An imported function becomes a dependency once an effect has been seen during a call to it. */
  override imported(id: string, holder: unknown, member: string | undefined): unknown {
    if (session.mocks.has(id)) return consult(id);
    const real = super.imported(id, holder, member);
    if (typeof real !== "function" || session.loading) return real;
    if (session.isAtDoor && /\buse[A-Z]\w*$/.test(id)) return watchedHook(id, real as AnyFunction);
    return (...args: unknown[]) => {
      if (effectful.has(id)) {
        consult(id);
        throw new Error(`${id} is not mocked`);
      }
      const { importedCalls: open, offered, used } = session;
      const close = () => void open.splice(open.lastIndexOf(id), 1);
      // A collaborator that fails has not been set up, which says nothing about the code under test.
      const fail = (error: unknown): never => {
        if (offered.has(id)) used.add(id);
        throw error;
      };
      let result: unknown;
      open.push(id);
      if (args.length === 0 || (member !== undefined && isInstance(holder))) session.offer();
      try {
        result = real(...args);
      } catch (error) {
        fail(error);
      } finally {
        if (!isThenable(result)) close();
      }
      // A query builder runs when its then is called, so only a true promise is watched. Others stay open.
      return types.isPromise(result) ? result.catch(fail).finally(close) : result;
    };
  }
}

/** A hook's effects come after it has returned, so it is replaced only if a view fails for want of its data. */
function watchedHook(id: string, hook: AnyFunction): AnyFunction {
  return (...args: unknown[]) => {
    const result = hook(...args);
    const members = isObject(result) ? Object.values(result) : [];
    if (result === null || members.includes(null) || members.includes(undefined)) session.emptyHooks.add(id);
    return result;
  };
}

/** Reports whether a value is an object of a class that can hold state. A schema or a pattern only checks its input. */
function isInstance(value: unknown): boolean {
  if (!isObject(value) || value instanceof RegExp || Array.isArray(value) || "~standard" in value) return false;
  return ![Object, Map, Set, undefined].includes(Object.getPrototypeOf(value)?.constructor);
}
