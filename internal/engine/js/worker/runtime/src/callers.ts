// Tells from the stack whose doing a call is.
import { fileURLToPath } from "node:url";
import type { Config } from "./wire.ts";

/** Deep enough to get past a compiler to the loader that called it. */
const mostFrames = 200;

export function isBeneath(path: string, folder: string): boolean {
  return folder !== "" && (path === folder || path.startsWith(`${folder}/`));
}

/** Lists the files of the calls under way, innermost first, without the worker's own. */
export function callers(config: Config): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // A runner's own formatter reads source maps, which is slow and would meet the guards.
  Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? "");
  Error.stackTraceLimit = mostFrames;
  try {
    const files = new Error().stack as unknown as string[];
    return files
      .map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file))
      .filter((file) => file !== "" && (file === config.bundle || !isBeneath(file, config.scratch)));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

export function isProjectFile(config: Config, file: string): boolean {
  if (config.host === null) return file === config.bundle;
  return isBeneath(file, config.workspace) && !file.includes("/node_modules/");
}

function isLoaderFile(config: Config, file: string): boolean {
  return file.startsWith("node:internal/modules") || !!config.host?.loaders.some((part) => file.includes(part));
}

export function isCalledByProject(config: Config): boolean {
  const [first = "", second = ""] = callers(config);
  // A runner may answer for import.meta.env by asking process.env.
  return isProjectFile(config, config.host !== null && isLoaderFile(config, first) ? second : first);
}

/** Names the nearest caller that is either the project's code or what loads modules, with the packages that it loads. */
export function initiator(config: Config): "project" | "loader" | undefined {
  for (const file of callers(config)) {
    if (isProjectFile(config, file)) return "project";
    if (isLoaderFile(config, file)) return "loader";
  }
  return undefined;
}

/** Returns the file in which an error was made. */
export function birthplace(error: Error): string {
  const frame = String(error.stack)
    .split("\n")
    .find((line) => /^\s+at /.test(line));
  const [, file = ""] = /((?:file:\/\/)?\/.*?)(?:\?.*)?:\d+:\d+\)?$/.exec(frame ?? "") ?? [];
  return file.startsWith("file:") ? fileURLToPath(file) : file;
}
