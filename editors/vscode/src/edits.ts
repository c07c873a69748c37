import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditRequest,
  type ApplyWorkspaceEditResult,
  CancellationToken,
  ResponseError,
  type ShowDocumentParams,
  type ShowDocumentResult,
  TextDocumentEdit,
} from "vscode-languageclient/node";

/**
 * Saves what an edit wrote, because test runners read the disk. A file that
 * already had unsaved changes is left for the user to save. No formatter runs,
 * as it would change the user's own lines and take the first undo.
 */
export async function applyAndSave(
  params: ApplyWorkspaceEditParams,
  apply: ApplyWorkspaceEditRequest.HandlerSignature,
): Promise<ApplyWorkspaceEditResult | ResponseError<void>> {
  const unsaved = new Set(vscode.workspace.textDocuments.filter((document) => document.isDirty));
  const result = await apply(params, CancellationToken.None);
  if (result instanceof ResponseError || !result.applied) {
    return result;
  }
  for (const change of params.edit.documentChanges ?? []) {
    if (TextDocumentEdit.is(change)) {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(change.textDocument.uri));
      if (!unsaved.has(document) && document.isDirty) {
        // Only the active editor can be saved this way.
        await vscode.window.showTextDocument(document, {
          viewColumn: columnOf(document.uri, vscode.ViewColumn.Beside),
          preview: false,
        });
        await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
      }
    }
  }
  return result;
}

function columnOf(uri: vscode.Uri, otherwise: vscode.ViewColumn): vscode.ViewColumn {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
  const tab =
    tabs.find(({ isActive }) => isActive) ??
    tabs.find(({ group }) => group.viewColumn !== vscode.window.activeTextEditor?.viewColumn);
  return tab?.group.viewColumn ?? otherwise;
}

/** Goes to a line, which counts from 0, in the editor that already shows its file if there is one. */
export async function reveal(uri: vscode.Uri, line: number, otherwise: vscode.ViewColumn): Promise<vscode.TextEditor> {
  const selection = new vscode.Range(line, 0, line, 0);
  return vscode.window.showTextDocument(uri, { viewColumn: columnOf(uri, otherwise), preview: false, selection });
}

/** Shows new tests beside the source, with as many of them in view as fit. */
export async function showBeside(params: ShowDocumentParams): Promise<ShowDocumentResult> {
  const line = params.selection?.start.line ?? 0;
  const editor = await reveal(vscode.Uri.parse(params.uri), line, vscode.ViewColumn.Beside);
  const above = Math.max(line - 4, 0);
  editor.revealRange(new vscode.Range(above, 0, above, 0), vscode.TextEditorRevealType.AtTop);
  return { success: true };
}
