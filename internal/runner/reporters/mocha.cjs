// A mocha reporter that writes one JSON record a line. mocha's own JSON joins
// titles with spaces, which loses where a group's name ends.
const fs = require("node:fs");

/** @typedef {{type: string, file?: string, titlePath(): string[]}} Runnable */
/** @typedef {{on(event: string, listener: (test: Runnable, error: unknown) => void): void}} Runner */

const report = fs.openSync(process.env.ASSAY_REPORT ?? "", "a");
// Taken now, because tests replace these.
const { writeSync } = fs;
const { stringify } = JSON;

/** @param {Record<string, unknown>} record */
function write(record) {
  writeSync(report, `${stringify(record)}\n`);
}

class Reporter {
  /** @param {Runner} runner */
  constructor(runner) {
    /** @type {(test: Runnable, status: string, error?: unknown) => void} */
    const record = (test, status, error) => {
      const name = test.titlePath().join(" > ");
      const message = status === "failed" ? String(error) : "";
      const trace = String(Object(error).stack ?? "");
      writeSync(1, `${status} ${name}\n${message && `${trace || message}\n`}`);
      if (test.type === "test") {
        write({ kind: "test", file: test.file, name, status, message, trace });
      } else {
        write({ kind: "error", file: test.file, message: `${name}: ${message}`, trace });
      }
    };
    runner.on("pass", (test) => record(test, "passed"));
    runner.on("pending", (test) => record(test, "skipped"));
    runner.on("fail", (test, error) => record(test, "failed", error));
    runner.on("end", () => write({ kind: "end" }));
  }
}

module.exports = Reporter;
