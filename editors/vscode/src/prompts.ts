import * as vscode from "vscode";
import type { CallCheck, Target } from "./protocol";

// Each prompt returns undefined when the user backs out.

const required = (what: string) => (text: string) => (text.trim() === "" ? `Enter ${what}.` : undefined);

const raisedIn = (outcome: string) => /^\s*(?:raises|throws)\s+(\S+)\s*$/.exec(outcome)?.[1];

/** Asks for the call that shows a bug, and for what it should do. The server reads each as it is typed. */
export async function askForRegression(
  given: Target,
  check: (target: Target) => Promise<CallCheck | undefined>,
): Promise<Target | undefined> {
  const first = await check(given);
  if (!first) {
    return undefined;
  }
  const target = { ...given, symbol: first.symbol };
  const title = `Add regression test for ${first.symbol}`;
  const problemWith = async (typed: Partial<Target>) => (await check({ ...target, ...typed }))?.problem || undefined;
  const call =
    target.call && !first.problem
      ? target.call
      : await vscode.window.showInputBox({
          title,
          prompt: "The call that shows the bug. Leave it empty to pin what the function does now.",
          value: target.call,
          placeHolder: first.example,
          validateInput: (text) => (text.trim() ? problemWith({ call: text }) : undefined),
          ignoreFocusOut: true,
        });
  if (!call?.trim()) {
    return call === undefined ? undefined : { ...target, call: undefined };
  }
  const outcome = await vscode.window.showInputBox({
    title,
    prompt: `What ${call} should return, as code. For an error, write "raises" and its name.`,
    validateInput: (text) =>
      required("the expected result")(text) ?? (raisedIn(text) ? undefined : problemWith({ call, expect: text })),
    ignoreFocusOut: true,
  });
  if (outcome === undefined) {
    return undefined;
  }
  const raises = raisedIn(outcome);
  return raises ? { ...target, call, raises } : { ...target, call, expect: outcome };
}

export function askForBase(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: "Run the gate",
    prompt: "The branch or commit to compare with",
    placeHolder: "main",
    validateInput: required("a branch or a commit"),
  });
}

export async function askForGoal(target: Target): Promise<Target | undefined> {
  const goal = await vscode.window.showInputBox({
    title: "Run the agent loop",
    prompt: "What should the agent build, test first? It will edit files in this folder.",
    validateInput: required("a goal"),
    ignoreFocusOut: true,
  });
  return goal === undefined ? undefined : { ...target, goal };
}

/** Picks the active file's workspace folder, or the only one, or asks. */
export async function askForFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showErrorMessage("Assay: open the project's folder first.");
    return undefined;
  }
  const active = vscode.window.activeTextEditor?.document.uri;
  return (
    (active && vscode.workspace.getWorkspaceFolder(active)) ??
    (folders.length === 1 ? folders[0] : vscode.window.showWorkspaceFolderPick())
  );
}
