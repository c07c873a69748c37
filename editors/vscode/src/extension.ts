import * as vscode from "vscode";
import { Actions, checkTrust } from "./actions";
import { CoverageView } from "./coverage";
import { runDoctor } from "./doctor";
import { findProgram } from "./program";
import { askForFolder } from "./prompts";
import { Commands } from "./protocol";
import { Server } from "./server";
import { VerdictItem } from "./verdict";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("Assay", { log: true });
  const verdict = new VerdictItem();
  const server = new Server(context.extensionPath, output, (command, [target]) =>
    actions.perform(command, typeof target === "string" ? { uri: target } : target),
  );
  const actions: Actions = new Actions(server, verdict);
  const coverage = new CoverageView((folder, token) => actions.measure(folder, token));
  running = server;

  const inFolder = (work: (folder: vscode.Uri) => Promise<void>) => async () => {
    const folder = checkTrust() ? await askForFolder() : undefined;
    await (folder && work(folder.uri));
  };
  // The language client registers the server's own command names, and only
  // while the server runs. These work without it, and can say what is wrong.
  const commands: Record<string, (clicked?: vscode.Uri) => unknown> = {
    generate: () => actions.performAtCursor(Commands.generate),
    generateFile: (clicked = vscode.window.activeTextEditor?.document.uri) =>
      clicked && actions.perform(Commands.generate, { uri: clicked.toString() }),
    regression: () => actions.performAtCursor(Commands.regression),
    run: () => actions.performAtCursor(Commands.run),
    coverage: inFolder((folder) => coverage.refresh(folder)),
    gate: () => actions.perform(Commands.gate),
    loop: () => actions.perform(Commands.loop),
    verdict: () => verdict.explain(),
    doctor: inFolder(async (folder) => runDoctor(await findProgram(context.extensionPath), folder, output)),
    restart: () => start(),
    output: () => output.show(),
  };
  const start = async () => {
    if ((await server.restart()) && vscode.workspace.isTrusted) {
      verdict.show();
    }
  };
  context.subscriptions.push(
    output,
    verdict,
    coverage,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`assay.${name}`, run)),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("assay.path") && start()),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
