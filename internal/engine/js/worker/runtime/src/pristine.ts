// Puts the project's variables back as loading left them. A runner takes up to seconds to load its modules again, and
// then loses what its set-up files did to them.
import type { Variable } from "./probes.ts";
import { type Contents, contentsOf, currentValue } from "./snapshot.ts";

export class Pristine {
  private readonly values: [Variable, unknown][];
  private readonly contents: Contents[];

  constructor(variables: Variable[]) {
    const seen = new Set<unknown>([globalThis, process, console]);
    this.values = variables.map((variable) => [variable, currentValue(variable)]);
    this.contents = this.values.flatMap(([, value]) => contentsOf(value, seen, () => false));
  }

  /** Reports whether that was all. altered are the objects whose private fields may have changed. */
  restore(altered: Set<unknown>): boolean {
    for (const [[, , , assign], value] of this.values) assign?.(value);
    for (const part of this.contents) if (part.hasChanged()) part.restore();
    return !this.contents.some((part) => altered.has(part.object));
  }
}
