import * as vscode from "vscode";
import type { Target } from "./protocol";

// Each prompt returns undefined when the user backs out.

const required = (what: string) => (text: string) => (text.trim() === "" ? `Enter ${what}.` : undefined);

/** Asks for the call that shows a bug, and for what it should do. */
export async function askForRegression(target: Target): Promise<Target | undefined> {
  const title = `Add regression test for ${target.symbol}`;
  const call = await vscode.window.showInputBox({
    title,
    prompt: "The call that shows the bug. Leave it empty to pin what the function does now.",
    placeHolder: `${target.symbol}(...)`,
    ignoreFocusOut: true,
  });
  if (!call?.trim()) {
    return call === undefined ? undefined : target;
  }
  const outcome = await vscode.window.showInputBox({
    title,
    prompt: `What ${call} should return, as code. For an error, write "raises" and its name.`,
    validateInput: required("the expected result"),
    ignoreFocusOut: true,
  });
  if (outcome === undefined) {
    return undefined;
  }
  const raises = /^\s*(?:raises|throws)\s+(\S+)\s*$/.exec(outcome)?.[1];
  return raises ? { ...target, call, raises } : { ...target, call, expect: outcome };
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
