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

export interface Place {
  /** From the workspace folder, or "" for no file. */
  file: string;
  /** 0 for no line. */
  line: number;
}

export interface Violation extends Place {
  reason: string;
  message: string;
}

export interface Verdict {
  done: boolean;
  reason: string;
  checks: { name: string; status: string; detail: string }[];
  violations: Violation[];
  expectations_changed: (Place & { before: string; after: string })[];
}

export interface LineCoverage {
  uri: string;
  covered: number[];
  uncovered: number[];
}

export const CoverageRequest = new RequestType<{ uri?: string }, { files: LineCoverage[] }, void>("assay/coverage");
