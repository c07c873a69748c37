import * as vscode from "vscode";
import type { LineCoverage } from "./protocol";

/** Runs a folder's tests and returns its coverage, or undefined if they could not run. */
export type Measure = (folder: vscode.Uri, token: vscode.CancellationToken) => Promise<LineCoverage[] | undefined>;

/**
 * Shows the figures of the last run in the explorer through the Testing API. It has
 * one item for each workspace folder: listing single tests is left to each
 * framework's own extension.
 */
export class CoverageView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("assay", "Assay");
  private readonly profile: vscode.TestRunProfile;
  private readonly watcher = vscode.workspace.onDidChangeWorkspaceFolders(() => this.listFolders());

  constructor(private readonly measure: Measure) {
    this.profile = this.controller.createRunProfile("Assay", vscode.TestRunProfileKind.Coverage, (request) =>
      this.run(request),
    );
    this.listFolders();
  }

  async refresh(folder: vscode.Uri): Promise<void> {
    const item = this.controller.items.get(folder.toString());
    await this.run(new vscode.TestRunRequest(item && [item], undefined, this.profile));
  }

  dispose(): void {
    this.watcher.dispose();
    this.controller.dispose();
  }

  private listFolders(): void {
    const folders = vscode.workspace.workspaceFolders ?? [];
    this.controller.items.replace(folders.map(({ uri, name }) => this.controller.createTestItem(uri.toString(), name)));
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request, "Assay coverage", false);
    const items = request.include ?? [...this.controller.items].map(([, item]) => item);
    const files = new Map<string, LineCoverage>();
    try {
      for (const item of items.filter((candidate) => !request.exclude?.includes(candidate))) {
        if (!run.token.isCancellationRequested) {
          for (const file of (await this.measure(vscode.Uri.parse(item.id), run.token)) ?? []) {
            files.set(file.uri, file);
          }
        }
      }
      for (const { uri, covered, uncovered } of files.values()) {
        const lines = new vscode.TestCoverageCount(covered.length, covered.length + uncovered.length);
        run.addCoverage(new vscode.FileCoverage(vscode.Uri.parse(uri), lines));
      }
    } finally {
      run.end();
    }
  }
}
