import { execFile } from "node:child_process";
import * as vscode from "vscode";

/** Prints `assay doctor` for a folder in the output channel. */
export async function runDoctor(
  program: string,
  folder: vscode.Uri,
  output: vscode.OutputChannel,
  env: Record<string, string>,
): Promise<void> {
  const framework = vscode.workspace.getConfiguration("assay").get<string>("framework");
  const args = framework ? ["doctor", `--framework=${framework}`] : ["doctor"];
  const report = await new Promise<string>((resolve) => {
    // It exits 1 when something is missing, which is a report like any other.
    execFile(program, args, { cwd: folder.fsPath, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve(stdout + stderr || `${error}`),
    );
  });
  output.appendLine(`assay doctor in ${folder.fsPath}\n${report}`);
  output.show(true);
}
