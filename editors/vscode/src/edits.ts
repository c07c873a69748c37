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
 * already had unsaved changes is left for the user to save.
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
      if (!unsaved.has(document)) {
        await document.save();
      }
    }
  }
  return result;
}

/** Shows a test file where it is already visible, or else beside the source. */
export async function showBeside(params: ShowDocumentParams): Promise<ShowDocumentResult> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(params.uri));
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const line = params.selection?.start.line ?? 0;
  await vscode.window.showTextDocument(document, {
    viewColumn: visible?.viewColumn ?? vscode.ViewColumn.Beside,
    preview: false,
    preserveFocus: !params.takeFocus,
    selection: new vscode.Range(line, 0, line, 0),
  });
  return { success: true };
}
