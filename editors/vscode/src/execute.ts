import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, WorkDoneProgress } from "vscode-languageclient/node";
import { Commands, type Target } from "./protocol";

/**
 * Runs a server command under a notification with a Cancel button. The result
 * is undefined if it was cancelled or failed; a failure has been shown by then.
 */
export async function execute<Result extends object>(
  client: LanguageClient,
  command: string,
  target: Target,
  outer?: vscode.CancellationToken,
): Promise<Result | undefined> {
  const isBrief = command === Commands.checkCall || command === Commands.report || command === Commands.review;
  const location = isBrief ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
  const options = { location, title: "Assay", cancellable: true };
  return vscode.window.withProgress(options, async (progress, button) => {
    const workDoneToken = randomUUID();
    const cancel = new vscode.CancellationTokenSource();
    const listeners = [
      cancel,
      button.onCancellationRequested(() => cancel.cancel()),
      outer?.onCancellationRequested(() => cancel.cancel()),
      relayProgress(client, workDoneToken, progress),
    ];
    try {
      const params = { command, arguments: [target], workDoneToken };
      const result = await client.sendRequest(ExecuteCommandRequest.type, params, cancel.token);
      return result?.error ? undefined : (result ?? {});
    } catch (error) {
      if (!cancel.token.isCancellationRequested) {
        void vscode.window.showErrorMessage(`Assay: ${(error as Error).message}`);
      }
      return undefined;
    } finally {
      for (const listener of listeners) {
        listener?.dispose();
      }
    }
  });
}

function relayProgress(
  client: LanguageClient,
  token: string,
  progress: vscode.Progress<{ message?: string; increment?: number }>,
): vscode.Disposable {
  let shown = 0;
  return client.onProgress(WorkDoneProgress.type, token, (step) => {
    if (step.kind === "begin") {
      progress.report({ message: step.title });
    } else if (step.kind === "report") {
      const increment = (step.percentage ?? shown) - shown;
      shown += increment;
      // Without an increment the bar keeps moving, which suits work of unknown length.
      progress.report({ message: step.message, increment: increment || undefined });
    }
  });
}
