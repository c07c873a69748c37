import { plannedErrors } from "./build.ts";
import { birthplace, isProjectFile } from "./callers.ts";
import { encode, isError } from "./encode.ts";
import type { Probes } from "./probes.ts";
import type { Config, Thrown } from "./wire.ts";

const exhaustion =
  /call stack|Invalid (typed )?(array|string) length|out of memory|Division by zero|allocation failed/i;
const refusal = /Invalid URL|Invalid (time|date)|Invalid (language|currency)|BigInt|encoded data|Body (is|has)/i;

/** The runtime's own errors may come from another realm than the tests'. */
function isKind(error: Error, kind: ErrorConstructor): boolean {
  return error.name === kind.name || error instanceof kind;
}

function causeOf(error: Error, config: Config): Thrown["cause"] {
  const code = String(Reflect.get(error, "code") ?? "");
  if (isKind(error, ReferenceError) || exhaustion.test(error.message)) return "fault";
  if (code === "ERR_INVALID_ARG_TYPE") return "type";
  if (isKind(error, TypeError))
    return code !== "" || (refusal.test(error.message) && !/mix/.test(error.message)) ? "library" : "type";
  if (code !== "" && "errno" in error) return "library";
  const builtin = [RangeError, SyntaxError, URIError].some((kind) => isKind(error, kind));
  // An error from a project file that was not rewritten carries no mark.
  return !builtin && isProjectFile(config, birthplace(error)) ? "explicit" : "library";
}

/** Tells an error that the project threw on purpose from one that the runtime raised. */
export function describeThrown(error: unknown, probes: Probes, config: Config): Thrown {
  // The runtime quotes the expression that failed, as it was rewritten.
  if (isError(error) && String(error.message).includes("$assay."))
    Reflect.set(error, "message", error.message.replace(/\$assay\.\w+\(\.\.\.\)/g, "a function"));
  const line = config.lines[probes.last] ?? 0;
  const here = { value: encode(error), line, site: `${config.origin.file}:${line}` };
  if (!isError(error) || plannedErrors.has(error)) return { ...here, cause: "explicit" };
  const origin = probes.origins.get(error);
  if (origin) return { ...here, cause: "explicit", site: origin.site, line: origin.line || line };
  const cause = causeOf(error, config);
  const born = birthplace(error);
  return cause !== "library" && born.includes("/node_modules/") ? { ...here, cause, site: born } : { ...here, cause };
}
