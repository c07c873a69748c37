// The worker's entry point. See internal/engine/worker for the protocol.
import fs from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { dirname } from "node:path";
import { replaceAmbient } from "./ambient.ts";
import { sentinelName } from "./constants.ts";
import { confine, isHarmful } from "./effects.ts";
import { encoding, limits } from "./encode.ts";
import { beginEntropy } from "./entropy.ts";
import { listExports } from "./exports.ts";
import { guardFiles } from "./files.ts";
import { Host } from "./host.ts";
import { disguiseMachine } from "./machine.ts";
import { Modules } from "./modules.ts";
import { Program } from "./program.ts";
import { session } from "./session.ts";
import { replaceTimers } from "./timers.ts";
import type { Config, Effect, Run } from "./wire.ts";

// These are taken before the guards are put on.
const { readSync, writeSync } = fs;
const exit = (Reflect.get(process, "reallyExit") ?? process.exit).bind(process) as (code: number) => never;
const { parse, stringify } = JSON;
const pause = new Int32Array(new SharedArrayBuffer(4));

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

function send(message: object): void {
  const bytes = Buffer.from(`${stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += patiently(() => writeSync(4, bytes, sent));
}

function* requests(): Generator<Run> {
  const chunk = Buffer.alloc(1 << 16);
  let rest = Buffer.alloc(0);
  for (;;) {
    const size = patiently(() => readSync(3, chunk, 0, chunk.length, null));
    if (size === 0) return;
    rest = Buffer.concat([rest, chunk.subarray(0, size)]);
    for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
      yield parse(rest.toString("utf8", 0, end));
      rest = rest.subarray(end + 1);
    }
  }
}

const remedy = "Move that work into a function, or behind a check that the file is the entry point";

function loadFailure(error: unknown): string | undefined {
  const effect = error === undefined ? session.effects.find(isHarmful) : session.effects[0];
  if (effect) return `importing it calls ${effect.via}(${effect.on}), which assay does not allow. ${remedy}`;
  if (session.status !== "") return `it cannot be imported: ${session.detail}. ${remedy}`;
  if (error === undefined) return undefined;
  const [cause] = String(error).split("\n");
  return `importing it throws ${cause}. ${/Cannot find/.test(cause) ? "Install the project's packages" : "Make it load on its own"}`;
}

async function greet(modules: Modules, host: Host): Promise<boolean> {
  let exports: unknown;
  let thrown: unknown;
  try {
    exports = await modules.load({});
  } catch (error) {
    thrown = error ?? "nothing";
  }
  const report = { loaded: host.hits.take(), exports: listExports(exports) };
  const error = loadFailure(thrown) ?? deferredFailure(await modules.rehearseDeferred());
  send(error ? { error } : { report });
  return error === undefined;
}

function deferredFailure(effect: Effect | undefined): string | undefined {
  return (
    effect && `importing it arranges to call ${effect.via}(${effect.on}) later, which assay does not allow. ${remedy}`
  );
}

async function main(): Promise<void> {
  const config: Config = parse(fs.readFileSync(process.argv[2], "utf8"));
  Object.assign(limits, config.limits);
  encoding.strict = config.strict;
  encoding.views = Object.entries(config.views);
  encoding.hidden = new Set(config.hidden);
  const local = [config.workspace, dirname(config.bundle), homedir(), tmpdir(), process.execPath, hostname()];
  encoding.folders = local.filter((text) => text.length > 5 && text !== "localhost");
  Error.stackTraceLimit = 5;
  process.chdir(config.root);
  process.argv.length = 2;

  const host = new Host(config.probes, config.mutants, config.lines.length);
  const program = new Program(config, host);
  encoding.sentinel = (value) => sentinelName(value, config.sentinels, program);
  const stray = (error: unknown) => session.fail("invalid", `it leaves an error unhandled: ${error}`);
  process.on("uncaughtException", stray).on("unhandledRejection", stray);
  replaceTimers();
  replaceAmbient(config);
  guardFiles(config);
  disguiseMachine();
  confine(config);

  const modules = new Modules(program, host, config);
  if (!(await greet(modules, host))) return;
  for (const run of requests()) {
    beginEntropy(run);
    const outcome = await modules.run(run);
    // The plan named something that the catalog has only just gained.
    send(program.stale ? await modules.run(run) : outcome);
  }
}

main().then(
  () => exit(0),
  (error) => {
    writeSync(2, `the worker failed: ${error instanceof Error ? error.stack : error}\n`);
    exit(1);
  },
);
