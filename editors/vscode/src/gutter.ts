import * as vscode from "vscode";
import type { LineCoverage } from "./protocol";
import { wholeLines } from "./status";

function stripe(color: string, more: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType {
  const borderColor = new vscode.ThemeColor(color);
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: "0 0 0 2px",
    borderColor,
    ...more,
  });
}

/** Marks the lines that ran and those that did not. The Testing API's own marks would stay put after an edit. */
export class Gutter implements vscode.Disposable {
  // The styles differ too, for those who cannot tell the colours apart.
  private readonly covered = stripe("testing.iconPassed", { borderStyle: "solid" });
  private readonly uncovered = stripe("testing.iconFailed", {
    borderStyle: "dotted",
    backgroundColor: new vscode.ThemeColor("diffEditor.removedLineBackground"),
  });
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.draw(document)),
  ];
  private shown = false;

  constructor(private readonly linesOf: (uri: vscode.Uri) => Promise<LineCoverage | undefined>) {}

  async show(shown: boolean): Promise<void> {
    this.shown = shown;
    await this.draw();
  }

  async draw(only?: vscode.TextDocument): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.scheme !== "file" || (only && document !== only)) {
        continue;
      }
      const { version } = document;
      const lines = this.shown ? await this.linesOf(document.uri) : undefined;
      if (version === document.version) {
        editor.setDecorations(this.covered, wholeLines(lines?.covered ?? []));
        editor.setDecorations(this.uncovered, wholeLines(lines?.uncovered ?? []));
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.covered, this.uncovered, ...this.listeners).dispose();
  }
}
