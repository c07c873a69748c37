// What the server offers beyond standard LSP. Lines count from 1.

import { type Command, NotificationType, NotificationType0, RequestType } from "vscode-languageclient/node";

export const Commands = {
  generate: "assay.generateTests",
  regression: "assay.addRegressionTest",
  checkCall: "assay.checkCall",
  review: "assay.review",
  report: "assay.showReport",
  run: "assay.runTests",
  coverage: "assay.refreshCoverage",
  gate: "assay.runGate",
  loop: "assay.runLoop",
} as const;

/** The one argument of every command. */
export interface Target {
  uri: string;
  uris?: string[];
  symbol?: string;
  line?: number;
  call?: string;
  expect?: string;
  raises?: string;
  goal?: string;
  base?: string;
  accept?: boolean;
  changed?: boolean;
  answer?: string;
  verdict?: boolean;
}

export interface CallCheck {
  symbol: string;
  example: string;
  problem: string;
}

export interface Verdict {
  uri: string;
  done: boolean;
  words: string;
  stale: boolean;
}

export interface Status {
  reviews: { uri: string; added: number[] }[];
  verdicts: Verdict[];
}

export interface Entry {
  /** "" for no file. */
  uri: string;
  /** 0 for no line. */
  line: number;
  place: string;
  label: string;
  text: string;
}

export interface Report {
  title: string;
  sections: { title: string; entries: Entry[] }[];
  actions: Command[];
  reveal: boolean;
}

export interface LineCoverage {
  uri: string;
  covered: number[];
  uncovered: number[];
}

export const CoverageRequest = new RequestType<{ uri?: string }, { files: LineCoverage[] }, void>("assay/coverage");
export const CoverageChanged = new NotificationType0("assay/coverageChanged");
export const StatusChanged = new NotificationType<Status>("assay/status");
export const ReportMade = new NotificationType<Report>("assay/report");
