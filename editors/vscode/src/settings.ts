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

/** isBesideTerraformLS reports whether another language server checks the open .tf files. */
export function isBesideTerraformLS(): boolean {
  const setting = vscode.workspace.getConfiguration("tglint").get<string>("besideTerraformLS");
  if (setting !== "auto") {
    return setting === "on";
  }
  const terraform = vscode.workspace.getConfiguration("terraform");
  const isInstalled = vscode.extensions.getExtension("hashicorp.terraform") !== undefined;
  return isInstalled && terraform.get("languageServer.enable") !== false && terraform.get("validation.enableEnhancedValidation") !== false;
}

export async function askForTrust(reason: string): Promise<void> {
  if (await vscode.window.showWarningMessage(reason, "Manage Workspace Trust")) {
    await vscode.commands.executeCommand("workbench.trust.manage");
  }
}

export async function showProblem(problem: string): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    await askForTrust(problem);
    return;
  }
  const choice = await vscode.window.showWarningMessage(problem, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "tglint.");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("tglint.restart");
  }
}
