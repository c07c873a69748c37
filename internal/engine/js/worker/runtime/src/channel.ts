// The worker's end of the protocol. See internal/engine/worker.
import fs from "node:fs";
import { join } from "node:path";
import { original, realProcess } from "./bridge.ts";
import type { Run } from "./wire.ts";

// These are taken before the guards are put on.
const [openSync, readSync, writeSync] = [original(fs, "openSync"), original(fs, "readSync"), original(fs, "writeSync")];
const pipes = realProcess.env.ASSAY_PIPES;
const { parse, stringify } = JSON;
const pause = new Int32Array(new SharedArrayBuffer(4));

export const exit = (Reflect.get(realProcess, "reallyExit") ?? realProcess.exit).bind(realProcess) as (
  code: number,
) => never;

/** Those of requests and of answers. */
export const descriptors = [3, 4];

/** A runner's child does not inherit the descriptors, so it opens the pipes by name. */
export function openChannel(): void {
  if (pipes === undefined) return;
  descriptors.splice(0, 2, openSync(join(pipes, "requests"), "r"), openSync(join(pipes, "answers"), "w"));
}

/** Repeats I/O on a descriptor that turns out not to block. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") exit(0);
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

function sendLine(line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += patiently(() => writeSync(descriptors[1], bytes, sent));
}

export const send = (message: object): void => sendLine(stringify(message));

/** Asks for as much time as a start gets. */
export const announceLoad = (): void => sendLine("");

export function* requests(): Generator<Run> {
  const chunk = Buffer.alloc(1 << 16);
  let rest = Buffer.alloc(0);
  for (;;) {
    const size = patiently(() => readSync(descriptors[0], chunk, 0, chunk.length, null));
    if (size === 0) return;
    rest = Buffer.concat([rest, chunk.subarray(0, size)]);
    for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
      yield parse(rest.toString("utf8", 0, end));
      rest = rest.subarray(end + 1);
    }
  }
}

export function crash(error: unknown): never {
  writeSync(2, `the worker failed: ${(error as Error | undefined)?.stack ?? error}\n`);
  return exit(1);
}
