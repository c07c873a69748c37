import * as vscode from "vscode";
import type { Status, Verdict } from "./protocol";

const isAt = (uri: string, other?: vscode.Uri) => vscode.Uri.parse(uri).toString() === other?.toString();

export const wholeLines = (lines: number[]) => lines.map((line) => new vscode.Range(line - 1, 0, line - 1, 0));

/** Shows the server's status: new tests are highlighted, and the status bar has the verdict on the active folder. */
export class StatusView implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("assay.gate", vscode.StatusBarAlignment.Left);
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.addedForeground"),
  });
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
  ];
  private status: Status = { reviews: [], verdicts: [] };
  /** The folder of the file that was last active. A report or a terminal does not change it. */
  private folder = vscode.workspace.workspaceFolders?.[0];

  constructor() {
    this.item.name = "Assay Gate";
    this.item.command = "assay.verdict";
  }

  /** Forgets what an earlier server said. */
  start(): void {
    this.set({ reviews: [], verdicts: [] });
    if (vscode.workspace.isTrusted) {
      this.item.show();
    }
  }

  set(status: Status): void {
    this.status = status;
    this.draw();
  }

  verdict(): Verdict | undefined {
    return this.status.verdicts.find(({ uri }) => isAt(uri, this.folder?.uri));
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.highlight, ...this.listeners).dispose();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const review = this.status.reviews.find(({ uri }) => isAt(uri, editor.document.uri));
      editor.setDecorations(this.highlight, wholeLines(review?.added ?? []));
    }
    const active = vscode.window.activeTextEditor?.document.uri;
    this.folder = (active && vscode.workspace.getWorkspaceFolder(active)) ?? this.folder;
    const verdict = this.verdict();
    const name = (vscode.workspace.workspaceFolders?.length ?? 0) > 1 ? `Gate (${this.folder?.name})` : "Gate";
    if (!verdict) {
      this.item.text = `$(beaker) ${name}`;
      this.item.tooltip = "Run the TDD gate on your changes";
    } else if (verdict.stale) {
      this.item.text = `$(history) ${name}: out of date`;
      this.item.tooltip = `Files have changed since its last verdict: ${verdict.words}. Click to run it again.`;
    } else {
      this.item.text = `${verdict.done ? "$(pass)" : "$(error)"} ${name}: ${verdict.words}`;
      this.item.tooltip = "Click to see each check.";
    }
    const fails = verdict && !verdict.done && !verdict.stale;
    this.item.backgroundColor = fails ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  }
}
