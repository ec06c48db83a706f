import { homedir } from "node:os";
import * as vscode from "vscode";
import { findBinary } from "./binary.ts";

/** Program is how to start tglint. */
export interface Program {
  path: string;
  args: string[];
}

export function configuredProgram(): Program | { problem: string } {
  // In an untrusted workspace VS Code leaves out the workspace's values: see restrictedConfigurations in package.json.
  const settings = vscode.workspace.getConfiguration("tglint");
  const setting = settings.get<unknown>("path") ?? "";
  const args = settings.get<unknown>("args") ?? [];
  if (typeof setting !== "string") {
    return { problem: "The setting tglint.path must be a string." };
  }
  if (!Array.isArray(args) || !args.every((arg) => typeof arg === "string")) {
    return { problem: "The setting tglint.args must be a list of strings." };
  }
  const found = findBinary({
    setting: setting.trim(),
    env: process.env,
    home: homedir(),
    folders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
    isTrusted: vscode.workspace.isTrusted,
  });
  return "problem" in found ? found : { path: found.path, args };
}

export async function showProblem(problem: string): Promise<void> {
  const choice = await vscode.window.showWarningMessage(problem, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "tglint.");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("tglint.restart");
  }
}
