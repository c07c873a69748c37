import * as path from "node:path";
import * as vscode from "vscode";
import { Actions, checkTrust } from "./actions";
import { CoverageView } from "./coverage";
import { runDoctor } from "./doctor";
import { Gutter } from "./gutter";
import { findProgram } from "./program";
import { askForBase, askForFolder } from "./prompts";
import { Commands, CoverageChanged, CoverageRequest, ReportMade, StatusChanged } from "./protocol";
import { Pythons } from "./python";
import { ReportView } from "./report";
import { Server } from "./server";
import { StatusView } from "./status";

let running: Server | undefined;

/** Lets a terminal run the same program, in the same way. One that is on PATH already comes first. */
function equipTerminals(
  terminals: vscode.EnvironmentVariableCollection,
  program: string,
  env: Record<string, string>,
): void {
  terminals.clear();
  if (path.isAbsolute(program)) {
    // A login shell may set PATH anew, after the process has started.
    terminals.append("PATH", path.delimiter + path.dirname(program), {
      applyAtProcessCreation: true,
      applyAtShellIntegration: true,
    });
  }
  for (const [name, value] of Object.entries(env)) {
    terminals.replace(name, value);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("Assay", { log: true });
  const status = new StatusView();
  const report = new ReportView();
  const pythons = new Pythons(() => server.restart());
  const server: Server = new Server(context.extensionPath, output, {
    executeCommand: (command, [target]) =>
      actions.perform(command, typeof target === "string" ? { uri: target } : target),
    async environment(program) {
      const env = await pythons.environment();
      equipTerminals(context.environmentVariableCollection, program, env);
      return env;
    },
    listen(client) {
      status.start();
      client.onNotification(StatusChanged, (next) => status.set(next));
      client.onNotification(ReportMade, (next) => report.set(next));
      client.onNotification(CoverageChanged, () => gutter.draw());
    },
  });
  const actions = new Actions(server);
  const gutter = new Gutter(
    async (uri) => (await (await server.running())?.sendRequest(CoverageRequest, { uri: uri.toString() }))?.files[0],
  );
  const coverage = new CoverageView((folder, token) => actions.measure(folder, token).finally(() => gutter.show(true)));
  running = server;

  const inFolder = (work: (folder: vscode.Uri) => Promise<void>) => async () => {
    const folder = checkTrust() ? await askForFolder() : undefined;
    await (folder && work(folder.uri));
  };
  const generateFor = (clicked?: vscode.Uri, all?: vscode.Uri[]) =>
    actions.perform(Commands.generate, {
      uri: clicked?.toString(),
      uris: Array.isArray(all) ? all.map(String) : undefined,
    });
  // The language client registers the server's own command names, and only
  // while the server runs. These work without it, and can say what is wrong.
  const commands: Record<string, (...clicked: never[]) => unknown> = {
    generate: () => actions.performAtCursor(Commands.generate),
    generateFile: (clicked?: vscode.Uri, all?: vscode.Uri[]) => {
      const file = clicked ?? vscode.window.activeTextEditor?.document.uri;
      return file && generateFor(file, all);
    },
    generateFolder: generateFor,
    generateChanged: (...clicked: ({ rootUri?: vscode.Uri; resourceUri?: vscode.Uri } | undefined)[]) => {
      const uris = clicked.flatMap((item) => (item?.resourceUri ?? item?.rootUri)?.toString() ?? []);
      return actions.perform(Commands.generate, { uri: uris[0], uris, changed: true });
    },
    regression: () => actions.performAtCursor(Commands.regression),
    keep: () => actions.performAtCursor(Commands.review, { answer: "keep" }),
    discard: () => actions.performAtCursor(Commands.review, { answer: "discard" }),
    run: () => actions.performAtCursor(Commands.run),
    report: () => actions.perform(Commands.report, { uri: vscode.workspace.workspaceFolders?.[0]?.uri.toString() }),
    coverage: inFolder((folder) => coverage.refresh(folder)),
    hideCoverage: () => gutter.show(false),
    gate: () => actions.perform(Commands.gate),
    gateAgainst: async () => {
      const base = await askForBase();
      return base && actions.perform(Commands.gate, { base: base.trim() });
    },
    loop: () => actions.perform(Commands.loop),
    verdict: () => {
      const last = status.verdict();
      return actions.perform(last && !last.stale ? Commands.report : Commands.gate, { uri: last?.uri, verdict: true });
    },
    doctor: inFolder(async (folder) =>
      runDoctor(await findProgram(context.extensionPath), folder, output, await pythons.environment()),
    ),
    restart: () => server.restart(),
    output: () => output.show(),
  };
  context.subscriptions.push(
    output,
    status,
    report,
    pythons,
    gutter,
    coverage,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`assay.${name}`, run)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("assay.path") && server.restart(),
    ),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
