import * as vscode from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn } from "vscode-languageclient/node";
import { applyAndSave, showBeside } from "./edits";
import { findProgram } from "./program";

const languages = ["go", "python", "typescript", "typescriptreact", "javascript", "javascriptreact"];

export interface Hooks {
  executeCommand: Middleware["executeCommand"];
  /** Returns the variables to start a program with. */
  environment(program: string): Promise<Record<string, string>>;
  /** Is given each new client before it starts. */
  listen(client: LanguageClient): void;
}

/** Owns the language server's process. */
export class Server {
  private current: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly extensionPath: string,
    private readonly output: vscode.LogOutputChannel,
    private readonly hooks: Hooks,
  ) {}

  /** Returns the running client. If there is none it tries again, which tells the user what is wrong. */
  async client(): Promise<LanguageClient | undefined> {
    return (await this.running()) ?? this.restart();
  }

  /** Returns the running client, and starts none. */
  async running(): Promise<LanguageClient | undefined> {
    const client = await this.current;
    return client?.isRunning() ? client : undefined;
  }

  restart(): Promise<LanguageClient | undefined> {
    this.current = this.stop().then(() => this.start());
    return this.current;
  }

  async stop(): Promise<void> {
    const client = await this.current;
    await client?.dispose().catch((error) => this.output.warn(`The server did not stop cleanly: ${error}`));
  }

  private async start(): Promise<LanguageClient | undefined> {
    let command: string;
    try {
      command = await findProgram(this.extensionPath);
    } catch (error) {
      void this.reportMissing((error as Error).message);
      return undefined;
    }
    const allowRun = vscode.workspace.isTrusted;
    this.output.info(`Starting ${command}${allowRun ? "" : " in Restricted Mode"}`);
    const client = new LanguageClient(
      "assay",
      "Assay",
      {
        command,
        args: ["serve"],
        options: { cwd: this.extensionPath, env: { ...process.env, ...(await this.hooks.environment(command)) } },
      },
      {
        documentSelector: languages.map((language) => ({ scheme: "file", language })),
        // The server lets no later setting lift a ban that was made at start-up.
        initializationOptions: { allowRun, assayCoverage: true, assayViews: true },
        synchronize: { configurationSection: "assay" },
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          executeCommand: this.hooks.executeCommand,
          workspace: { handleApplyEdit: applyAndSave },
          window: { showDocument: showBeside },
        },
      },
    );
    this.hooks.listen(client);
    // The client shows its own failure to start.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }

  private async reportMissing(message: string): Promise<void> {
    this.output.error(message);
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "assay.path");
    }
  }
}
