import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** Returns the assay program, or throws a message that says how to get one. */
export async function findProgram(extensionPath: string): Promise<string> {
  const configured = configuredProgram();
  const program = configured ?? path.join(extensionPath, "bin", process.platform === "win32" ? "assay.exe" : "assay");
  const cause = await probe(program, extensionPath);
  if (cause === undefined) {
    return program;
  }
  const remedy = configured
    ? "Correct the setting assay.path, or clear it to use the bundled server."
    : "Install the .vsix that was built for this system, or set assay.path.";
  throw new Error(`Assay cannot start ${program}: ${cause}. ${remedy}`);
}

function configuredProgram(): string | undefined {
  // The manifest restricts this setting, so an untrusted folder's value never arrives here.
  const value = vscode.workspace.getConfiguration("assay").get<unknown>("path");
  if (typeof value !== "string" || value.trim() === "") {
    return undefined;
  }
  const name = value.trim().replace(/^~(?=[/\\])/, () => os.homedir());
  if (path.isAbsolute(name) || path.basename(name) === name) {
    return name;
  }
  // Even in the user's own settings, a relative path lets the folder supply the program.
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && vscode.workspace.isTrusted ? path.join(folder.uri.fsPath, name) : undefined;
}

/** Says what is wrong with a program. Left to the language client, a bad one raises an error for each retry. */
async function probe(program: string, cwd: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(program, ["version"], { cwd, timeout: 30_000 });
    return stdout.startsWith("assay ") ? undefined : "it is some other program";
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") {
      return "there is no such program";
    }
    return code === "EACCES" ? "it is not executable" : `"assay version" failed (${code ?? "no answer"})`;
  }
}
