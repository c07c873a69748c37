import * as vscode from "vscode";
import { CodeActionRequest, Command } from "vscode-languageclient/node";
import { execute } from "./execute";
import { askForFolder, askForGoal, askForRegression } from "./prompts";
import { Commands, CoverageRequest, type LineCoverage, type Target, type Verdict } from "./protocol";
import type { Server } from "./server";
import type { VerdictItem } from "./verdict";

/** What the palette, the menus, the code actions and the lenses all do. */
export class Actions {
  constructor(
    private readonly server: Server,
    private readonly verdict: VerdictItem,
  ) {}

  /** Runs a server command, first asking for whatever its target lacks. */
  async perform(command: string, given?: Target): Promise<object | undefined> {
    const client = await this.trustedClient();
    const target = client && (await this.complete(command, given));
    if (!client || !target) {
      return undefined;
    }
    const judges = command === Commands.gate || command === Commands.loop;
    if (judges || command === Commands.run || command === Commands.coverage) {
      await vscode.workspace.saveAll(false);
    }
    const result = await execute(client, command, target);
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(target.uri));
    if (judges && result && folder) {
      this.verdict.set(result as Verdict, folder.uri);
    }
    return result;
  }

  /** Runs a command on what the server's own code action names at the cursor, or else on the file. */
  async performAtCursor(command: string): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const client = await this.trustedClient();
    if (!editor || !client) {
      return;
    }
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
    const range = client.code2ProtocolConverter.asRange(editor.selection);
    const offers = await client.sendRequest(CodeActionRequest.type, {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    const offer = offers
      ?.map((action) => (Command.is(action) ? action : action.command))
      .find((action) => action?.command === command);
    await this.perform(command, offer?.arguments?.[0] ?? textDocument);
  }

  async measure(folder: vscode.Uri, token: vscode.CancellationToken): Promise<LineCoverage[] | undefined> {
    const client = await this.trustedClient();
    if (!client) {
      return undefined;
    }
    await vscode.workspace.saveAll(false);
    const ran = await execute(client, Commands.coverage, { uri: folder.toString() }, token);
    return ran && (await client.sendRequest(CoverageRequest, {})).files;
  }

  private async complete(command: string, given?: Target): Promise<Target | undefined> {
    const uri = given?.uri ?? (await askForFolder())?.uri.toString();
    if (!uri) {
      return undefined;
    }
    const target = { ...given, uri };
    if (command === Commands.regression && !target.call) {
      if (!target.symbol) {
        void vscode.window.showErrorMessage("Assay: put the cursor in a public function to add a regression test.");
        return undefined;
      }
      return askForRegression(target);
    }
    return command === Commands.loop && !target.goal ? askForGoal(target) : target;
  }

  private async trustedClient() {
    return checkTrust() ? this.server.client() : undefined;
  }
}

/** Says whether code may run here, and offers the way to allow it if not. */
export function checkTrust(): boolean {
  if (!vscode.workspace.isTrusted) {
    void vscode.window
      .showWarningMessage("Assay runs nothing in Restricted Mode. Trust this folder to go on.", "Manage Trust")
      .then((picked) => picked && vscode.commands.executeCommand("workbench.trust.manage"));
  }
  return vscode.workspace.isTrusted;
}
