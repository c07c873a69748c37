// A node:test reporter that writes one JSON record a line. The JUnit reporter of
// Node 20 names no files, and shows a file with no tests as one that passed.
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} EventData
 * @property {string} name
 * @property {number} nesting
 * @property {string} [file]
 * @property {number} [line]
 * @property {string} [message]
 * @property {unknown} [skip]
 * @property {unknown} [todo]
 * @property {{type?: string, error?: Error & {failureType?: string}}} [details]
 */

/** @param {Record<string, unknown>} record */
function write(record) {
  appendFileSync(process.env.ASSAY_REPORT ?? "", `${JSON.stringify(record)}\n`);
}

/** @param {AsyncIterable<{type: string, data: EventData}>} events */
export default async function* report(events) {
  /** @type {string[]} */
  const titles = [];
  /** @type {Map<string, string>} */
  const stderr = new Map();
  /** @type {Map<string, {file: string, name: string}>} */
  const running = new Map();
  for await (const { type, data } of events) {
    const file = data?.file?.startsWith("file:") ? fileURLToPath(data.file) : resolve(data?.file ?? "");
    if (type === "test:stdout" || type === "test:stderr") {
      if (type === "test:stderr") stderr.set(file, `${stderr.get(file) ?? ""}${data.message}`.slice(-8000));
      yield data.message;
    } else if (type === "test:dequeue" && resolve(data.name) !== file) {
      running.set(`${file}:${data.line}:${data.name}`, { file, name: data.name });
    } else if (type === "test:start") {
      titles.splice(data.nesting, titles.length, data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      running.delete(`${file}:${data.line}:${data.name}`);
      const name = [...titles.slice(0, data.nesting), data.name].join(" > ");
      const error = data.details?.error;
      const ownFailure = error !== undefined && error.failureType !== "subtestsFailed";
      const message = ownFailure ? String(error.cause ?? error) : "";
      const trace = ownFailure ? String(Object(error.cause).stack ?? "") : "";
      if (data.nesting === 0 && resolve(data.name) === file) {
        const printed = stderr.get(file) ?? message;
        if (ownFailure) write({ kind: "error", file, message: printed, trace: printed });
      } else if (data.details?.type === "suite") {
        if (ownFailure) write({ kind: "error", file, message: `${name}: ${message}`, trace });
      } else {
        const skipped = data.skip !== undefined || data.todo !== undefined;
        const status = skipped ? "skipped" : type === "test:pass" ? "passed" : "failed";
        write({ kind: "test", file, name, status, message, trace, line: data.line });
        yield `${status} ${name}\n${message && `${trace || message}\n`}`;
      }
    }
  }
  for (const { file, name } of running.values()) {
    write({ kind: "error", file, message: `the process ended during "${name}"` });
  }
  write({ kind: "end" });
}
