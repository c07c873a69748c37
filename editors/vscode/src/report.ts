import * as vscode from "vscode";
import { reveal } from "./edits";
import type { Entry, Report } from "./protocol";

const style = `
  body { max-width: 60em; padding-bottom: 2em; line-height: 1.5; }
  h1 { font-size: 1.3em; font-weight: 600; }
  h2 { font-size: 1em; margin: 1.4em 0 0.4em; border-bottom: 1px solid var(--vscode-panel-border); }
  ul { list-style: none; margin: 0; padding: 0; }
  li { margin: 0.4em 0; overflow-wrap: anywhere; }
  li > a { margin-right: 0.6em; }
  p { margin: 0.1em 0 0 1.2em; white-space: pre-wrap; }
  p:first-child { margin-left: 0; }
  code { color: var(--vscode-foreground); }
  code:first-child + p { display: inline; margin-left: 0.6em; }
  .action { display: inline-block; margin: 0 0.6em 0.4em 0; padding: 0.3em 0.9em; border-radius: 2px; }
  .action, .action:hover { text-decoration: none; color: var(--vscode-button-foreground); }
  .action { background: var(--vscode-button-background); }`;

/** The only command that the page may run. Its argument is the number of a link. */
const follow = "assay.followReportLink";

const escaped = (text: string) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The panel that shows the last run's report. */
export class ReportView implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private links: (() => unknown)[] = [];
  private readonly command = vscode.commands.registerCommand(follow, (index: number) => this.links[index]?.());

  set(report: Report): void {
    if (report.reveal) {
      this.open();
    }
    if (this.panel) {
      this.panel.webview.html = this.page(report);
    }
  }

  dispose(): void {
    this.command.dispose();
    this.panel?.dispose();
  }

  private open(): void {
    if (this.panel) {
      this.panel.reveal();
      return;
    }
    const options = { enableCommandUris: [follow], enableFindWidget: true };
    this.panel = vscode.window.createWebviewPanel("assay.report", "Assay Report", vscode.ViewColumn.Beside, options);
    this.panel.onDidDispose(() => {
      this.panel = undefined;
    });
  }

  private page({ title, actions, sections }: Report): string {
    this.links = [];
    const buttons = actions.map((action) =>
      this.link(action.title, "action", () =>
        vscode.commands.executeCommand(action.command, ...(action.arguments ?? [])),
      ),
    );
    const lists = sections.map(
      (section) =>
        `<h2>${escaped(section.title)}</h2><ul>${section.entries.map((entry) => this.item(entry)).join("")}</ul>`,
    );
    return `<!DOCTYPE html><html lang="en"><head>
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <style>${style}</style></head><body><h1>${escaped(title)}</h1>${buttons.join("")}${lists.join("")}</body></html>`;
  }

  private item({ uri, line, place, label, text }: Entry): string {
    const go = () =>
      reveal(vscode.Uri.parse(uri), Math.max(line, 1) - 1, vscode.ViewColumn.One).catch(() =>
        vscode.window.showWarningMessage(`Assay: ${place} cannot be opened. It may have been deleted.`),
      );
    const parts = [
      uri && this.link(place, "", go),
      label && `<code>${escaped(label)}</code>`,
      text && `<p>${escaped(text)}</p>`,
    ];
    return `<li>${parts.join("")}</li>`;
  }

  private link(text: string, kind: string, run: () => unknown): string {
    const argument = encodeURIComponent(`[${this.links.push(run) - 1}]`);
    return `<a class="${kind}" href="command:${follow}?${argument}">${escaped(text)}</a>`;
  }
}
