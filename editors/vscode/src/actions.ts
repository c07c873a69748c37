import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { execute } from "./execute";
import { askForFolder, askForGoal, askForRegression } from "./prompts";
import { type CallCheck, Commands, CoverageRequest, type LineCoverage, type Target } from "./protocol";
import type { Server } from "./server";

const readsTheDisk: string[] = [Commands.gate, Commands.loop, Commands.run, Commands.coverage];

/** What the palette, the menus, the code actions and the lenses all do. */
export class Actions {
  constructor(private readonly server: Server) {}

  /** Runs a server command, first asking for whatever its target lacks. */
  async perform(command: string, given?: Partial<Target>): Promise<object | undefined> {
    const client = await this.trustedClient();
    const target = client && (await this.complete(client, command, given));
    if (!client || !target) {
      return undefined;
    }
    if (readsTheDisk.includes(command)) {
      await vscode.workspace.saveAll(false);
    }
    return execute(client, command, target);
  }

  async performAtCursor(command: string, more?: Partial<Target>): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor) {
      await this.perform(command, {
        uri: editor.document.uri.toString(),
        line: editor.selection.active.line + 1,
        ...more,
      });
    }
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

  private async complete(
    client: LanguageClient,
    command: string,
    given?: Partial<Target>,
  ): Promise<Target | undefined> {
    const uri = given?.uri ?? (await askForFolder())?.uri.toString();
    if (!uri) {
      return undefined;
    }
    const target = { ...given, uri };
    if (command === Commands.regression && !target.accept && !target.expect && !target.raises) {
      return askForRegression(target, (typed) => execute<CallCheck>(client, Commands.checkCall, typed));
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
