import * as vscode from "vscode";

/** The part of the Python extension's API that tells which interpreter is selected. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(folder: vscode.Uri): object;
    resolveEnvironment(path: object): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

const variable = "ASSAY_EDITOR_PYTHONS";

/** Follows the interpreter that the Python extension has selected for each folder. */
export class Pythons implements vscode.Disposable {
  private api?: Promise<PythonApi | undefined>;
  private selected = "";
  private readonly listeners = [
    vscode.workspace.onDidOpenTextDocument(({ languageId }) => languageId === "python" && !this.api && this.check()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.check()),
  ];

  constructor(private readonly changed: () => unknown) {}

  /** The variables that pass the selection to assay. */
  async environment(): Promise<Record<string, string>> {
    this.selected = await this.read();
    return this.selected ? { [variable]: this.selected } : {};
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private async check(): Promise<void> {
    if ((await this.read()) !== this.selected) {
      this.changed();
    }
  }

  private async read(): Promise<string> {
    const environments = (await this.connect())?.environments;
    const pairs: [string, string][] = [];
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      // A selection that no longer exists leaves the choice to assay.
      const found = await environments
        ?.resolveEnvironment(environments.getActiveEnvironmentPath(uri))
        .catch(() => undefined);
      if (found?.executable.uri) {
        pairs.push([uri.fsPath, found.executable.uri.fsPath]);
      }
    }
    return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : "";
  }

  /** It leaves the extension asleep until a Python file is open. */
  private connect(): Promise<PythonApi | undefined> | undefined {
    const extension = vscode.extensions.getExtension<PythonApi>("ms-python.python");
    const isNeeded =
      extension?.isActive || vscode.workspace.textDocuments.some(({ languageId }) => languageId === "python");
    if (extension && isNeeded && vscode.workspace.isTrusted) {
      this.api ??= Promise.resolve(extension.activate())
        .then((api) => {
          this.listeners.push(api.environments.onDidChangeActiveEnvironmentPath(() => this.check()));
          return api;
        })
        .catch(() => undefined);
    }
    return this.api;
  }
}
