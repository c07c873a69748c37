// Stryker cannot sample. This checker rejects every mutant outside a seeded
// sample, and Stryker then reports those as compile errors without running them.
import { createHash } from "node:crypto";

/** @typedef {{ id: string }} Mutant */

/** @param {Mutant} mutant */
const rank = (mutant) => createHash("sha256").update(`1:${mutant.id}`).digest().readUIntBE(0, 6);

class Sampler {
  async init() {}

  /** @param {Mutant[]} mutants */
  async group(mutants) {
    return mutants.length > 0 ? [mutants.map((mutant) => mutant.id)] : [];
  }

  /** @param {Mutant[]} mutants */
  async check(mutants) {
    const size = Number(process.env.SAMPLE_SIZE);
    const ranked = [...mutants].sort((a, b) => rank(a) - rank(b));
    const unsampled = { status: "compileError", reason: "outside the sample" };
    return Object.fromEntries(ranked.map(({ id }, place) => [id, place < size ? { status: "passed" } : unsampled]));
  }
}

export const strykerPlugins = [{ kind: "Checker", name: "sample", injectableClass: Sampler }];
