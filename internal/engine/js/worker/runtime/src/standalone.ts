// The entry point of the probes that a rewritten file carries when it runs outside a worker.
import { Probes } from "./probes.ts";

export function create(probes: number, mutants: number): Probes {
  return new Probes(probes, mutants, probes);
}
