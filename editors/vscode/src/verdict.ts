import * as vscode from "vscode";
import type { Place, Verdict } from "./protocol";

interface Row extends vscode.QuickPickItem {
  open?: () => Thenable<unknown>;
}

const icons: Record<string, string> = { passed: "$(pass)", failed: "$(error)" };

/** The status-bar item that holds the gate's last verdict. */
export class VerdictItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("assay.gate", vscode.StatusBarAlignment.Left);
  private last?: { verdict: Verdict; folder: vscode.Uri };

  constructor() {
    this.item.name = "Assay Gate";
    this.item.text = "$(beaker) Gate";
    this.item.tooltip = "Run the TDD gate on your changes";
    this.item.command = "assay.verdict";
  }

  show(): void {
    this.item.show();
  }

  set(verdict: Verdict, folder: vscode.Uri): void {
    this.last = { verdict, folder };
    this.item.text = verdict.done ? "$(pass) Gate: passed" : `$(error) Gate: ${inWords(verdict.reason)}`;
    this.item.tooltip = `The verdict at ${new Date().toLocaleTimeString()}. Click to see each check.`;
    this.item.backgroundColor = verdict.done ? undefined : new vscode.ThemeColor("statusBarItem.warningBackground");
  }

  /** Lists the last verdict's violations and checks. With no verdict yet, it runs the gate. */
  async explain(): Promise<void> {
    const runGate = () => vscode.commands.executeCommand("assay.gate");
    if (!this.last) {
      await runGate();
      return;
    }
    const { verdict, folder } = this.last;
    const rows: Row[] = [
      { label: "violations", kind: vscode.QuickPickItemKind.Separator },
      ...verdict.violations.map((found) =>
        placeRow(`$(warning) ${inWords(found.reason)}`, found.message, found, folder),
      ),
      { label: "to review", kind: vscode.QuickPickItemKind.Separator },
      ...verdict.expectations_changed.map((change) =>
        placeRow("$(diff) changed expectation", `${change.before} → ${change.after || "nothing"}`, change, folder),
      ),
      { label: "checks", kind: vscode.QuickPickItemKind.Separator },
      ...verdict.checks.map(({ name, status, detail }) => ({
        label: `${icons[status] ?? "$(circle-slash)"} ${name}`,
        description: `${status}${detail && `: ${detail}`}`,
        open: () => vscode.window.showInformationMessage(`${name} ${status}. ${detail}`),
      })),
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      { label: "$(refresh) Run the gate again", open: runGate },
    ];
    const title = verdict.done ? "The gate passed" : `The gate failed: ${inWords(verdict.reason)}`;
    const picked = await vscode.window.showQuickPick(rows, { title, matchOnDescription: true, matchOnDetail: true });
    await picked?.open?.();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function placeRow(label: string, detail: string, { file, line }: Place, folder: vscode.Uri): Row {
  const row = { label, detail };
  const tell = () => vscode.window.showWarningMessage(detail);
  if (!file) {
    return { ...row, open: tell };
  }
  const at = new vscode.Position(Math.max(line, 1) - 1, 0);
  const uri = vscode.Uri.joinPath(folder, file);
  return {
    ...row,
    description: line ? `${file}:${line}` : file,
    // A deleted test file cannot be opened.
    open: () => reveal(uri, at).then(undefined, tell),
  };
}

/** Goes to a place, in the editor that already shows its file if there is one. */
function reveal(uri: vscode.Uri, at: vscode.Position): Thenable<unknown> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
  return vscode.window.showTextDocument(uri, { selection: new vscode.Range(at, at), viewColumn: shown?.viewColumn });
}

function inWords(reason: string): string {
  return reason.toLowerCase().replaceAll("_", " ");
}
