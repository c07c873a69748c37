// What the server offers beyond standard LSP. Lines count from 1.

import { RequestType } from "vscode-languageclient/node";

export const Commands = {
  generate: "assay.generateTests",
  regression: "assay.addRegressionTest",
  run: "assay.runTests",
  coverage: "assay.refreshCoverage",
  gate: "assay.runGate",
  loop: "assay.runLoop",
} as const;

/** The one argument of every command. */
export interface Target {
  uri: string;
  symbol?: string;
  line?: number;
  call?: string;
  expect?: string;
  raises?: string;
  goal?: string;
}

export interface Violation {
  reason: string;
  message: string;
  /** From the workspace folder. Absent when the violation has no one place. */
  file?: string;
  line?: number;
}

export interface Verdict {
  done: boolean;
  reason: string;
  checks: { name: string; status: string; detail: string }[];
  violations: Violation[];
}

export interface LineCoverage {
  uri: string;
  covered: number[];
  uncovered: number[];
}

export const CoverageRequest = new RequestType<{ uri?: string }, { files: LineCoverage[] }, void>("assay/coverage");
