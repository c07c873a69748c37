// Puts the guards on, loads the module and answers plans, wherever the worker lives.
import { homedir, hostname, tmpdir } from "node:os";
import { imitateMachine, replaceAmbient, travel } from "./ambient.ts";
import { realProcess } from "./bridge.ts";
import { isCalledByProject } from "./callers.ts";
import { crash, exit, openChannel, requests, send } from "./channel.ts";
import { sentinelName } from "./constants.ts";
import { confine, isHarmful } from "./effects.ts";
import { encoding, limits } from "./encode.ts";
import { beginEntropy } from "./entropy.ts";
import { missed } from "./environment.ts";
import { loadWithExample } from "./examples.ts";
import { listExports } from "./exports.ts";
import { guardFiles } from "./files.ts";
import type { Host } from "./host.ts";
import { Modules } from "./modules.ts";
import { NativeWrites } from "./native.ts";
import { type Loader, Program } from "./program.ts";
import { session } from "./session.ts";
import { watchStorage } from "./storage.ts";
import { replaceTimers } from "./timers.ts";
import type { Config, Effect } from "./wire.ts";

const remedy = "It can load only a module that leaves such work to a function, or to its run as the entry point";

/** Spells the paths of a runner's copy as the project does. */
function inProject(config: Config, text: string): string {
  return config.host === null ? text : text.replaceAll(config.workspace, config.host.original);
}

function withCauses(error: unknown, depth = 0): string {
  const cause = (error as Error | undefined)?.cause;
  return cause === undefined || depth > 3 ? String(error) : `${error}\ncaused by ${withCauses(cause, depth + 1)}`;
}

function loadFailure(error: unknown): string | undefined {
  const effect = session.effects.find(isHarmful);
  if (effect) return `importing it calls ${effect.via}(${effect.on}), which assay does not allow. ${remedy}`;
  if (session.status !== "") return `it cannot be imported: ${session.detail}. ${remedy}`;
  if (error === undefined) return undefined;
  const [hidden] = session.effects;
  const text = withCauses(error).trim();
  const lines = [`importing it under the project's test runner throws ${text}`];
  if (hidden) lines.push(`assay had stopped ${hidden.via}(${hidden.on}).`);
  if (/Cannot find (module|package) '[^./]|Failed to (resolve import|load url) "?[^./"]/.test(text)) {
    lines.push("Install the project's packages.");
  } else if (/\benv(ironment)?/i.test(text) || [...missed].some((name) => text.includes(name))) {
    lines.push("If it needs environment variables, have the runner's settings or a set-up file set them.");
  }
  return lines.join("\n");
}

function deferredFailure(effect: Effect | undefined): string | undefined {
  return (
    effect && `importing it arranges to call ${effect.via}(${effect.on}) later, which assay does not allow. ${remedy}`
  );
}

async function greet(config: Config, modules: Modules, host: Host, native: NativeWrites): Promise<boolean> {
  let exports: unknown;
  let needed: Record<string, string> = {};
  let thrown: unknown;
  try {
    [{ exports }, needed] = config.host?.maySetVariables
      ? await loadWithExample(config.host, () => modules.loadFirst())
      : [await modules.loadFirst(), {}];
  } catch (error) {
    thrown = error ?? "nothing";
  }
  session.effects.push(...native.effects());
  const report = { loaded: host.hits.take(), exports: listExports(exports), needed };
  const error = loadFailure(thrown) ?? deferredFailure(await modules.rehearseDeferred());
  if (error) send({ error: inProject(config, error) });
  else send({ report: { ...report, unloadable: await modules.unloadable(config.classes) } });
  return error === undefined;
}

/** Does what must come before any of the project's code. */
export function prepare(config: Config): void {
  Object.assign(limits, config.limits);
  encoding.strict = config.strict;
  encoding.views = Object.entries(config.views);
  encoding.hidden = new Set(config.hidden);
  const local = [config.workspace, config.scratch, homedir(), tmpdir(), process.execPath, hostname()];
  local.push(config.host?.stage ?? "", config.host?.original ?? "", process.env.PATH ?? "");
  encoding.folders = local.filter((text) => text.length > 5 && text !== "localhost");
  imitateMachine(config);
}

async function answer(config: Config, host: Host, loader: Loader): Promise<void> {
  openChannel();
  Error.stackTraceLimit = 5;
  const program = new Program(config, host, loader);
  encoding.sentinel = (value) => sentinelName(value, config.sentinels, program);
  const stray = (error: unknown) => session.fail("invalid", `it leaves an error unhandled: ${error}`);
  for (const event of ["uncaughtException", "unhandledRejection"])
    realProcess.removeAllListeners(event).on(event, stray);
  replaceTimers();
  replaceAmbient(config);
  guardFiles(config);
  watchStorage(() => isCalledByProject(config));
  confine(config);

  const modules = new Modules(program, host, config);
  const native = new NativeWrites(config);
  if (!(await greet(config, modules, host, native))) return;
  for (const run of requests()) {
    if (run.machine) travel(run.machine);
    beginEntropy(run);
    let outcome = await modules.run(run);
    // The plan named something that the catalog has only just gained.
    if (program.stale) outcome = await modules.run(run);
    for (const effect of native.effects()) outcome.effects = [...(outcome.effects ?? []), effect];
    outcome.detail &&= inProject(config, outcome.detail);
    for (const effect of outcome.effects ?? []) effect.on = inProject(config, effect.on);
    send(outcome);
  }
}

/** Serves until the requests end, and then ends the process. */
export function serve(config: Config, host: Host, loader: Loader): Promise<never> {
  return answer(config, host, loader).then(() => exit(0), crash);
}
