import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Installation } from "./api.ts";
import { classic, type Library } from "./classic.ts";
import type { Files } from "./files.ts";
import { native } from "./native.ts";

/** Loads the compiler that a file of the project would import. */
export async function installation(file: string, files: Files): Promise<Installation> {
  const require = createRequire(file);
  const library: Library = require("typescript");
  if ("createProgram" in Object(library)) return classic(library, files);
  return native(async (entry) => import(pathToFileURL(require.resolve(`typescript/${entry}`)).href), files);
}
