import { spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { configuredProgram, type Program, showProblem } from "./settings.ts";

/** fetchSources runs `tglint fetch` in a tree. The server notices the cache by itself. */
export async function fetchSources(tree: string | undefined, log: vscode.LogOutputChannel): Promise<void> {
  // The command is disabled without trust, but another extension or a link may still call it.
  if (!vscode.workspace.isTrusted) {
    void vscode.window.showWarningMessage("Fetching uses your credentials on the hosts that this workspace names, so it needs your trust.");
    return;
  }
  const program = configuredProgram();
  if ("problem" in program) {
    void showProblem(program.problem);
    return;
  }
  const dir = tree ?? (await askForFolder());
  if (dir === undefined) {
    return;
  }
  const options = { location: vscode.ProgressLocation.Notification, title: `tglint: fetching for ${path.basename(dir)}`, cancellable: true };
  await vscode.window.withProgress(options, async (_progress, token) => {
    const outcome = await run(program, dir, log, token);
    if (!token.isCancellationRequested) {
      void report(outcome, log);
    }
  });
}

async function askForFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showInformationMessage("Open a Terragrunt tree to fetch its modules.");
  }
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  return folder?.uri.fsPath;
}

interface Outcome {
  succeeded: boolean;
  /** summary is the last line of standard output, and complaint the first of standard error. */
  summary?: string;
  complaint?: string;
}

function run(program: Program, cwd: string, log: vscode.LogOutputChannel, token: vscode.CancellationToken): Promise<Outcome> {
  const outcome: Outcome = { succeeded: false };
  const complain = (line: string) => {
    log.error(line);
    outcome.complaint ??= line;
  };
  const child = spawn(program.path, ["fetch", ...program.args], { cwd, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  // On an interrupt, tglint ends git too.
  token.onCancellationRequested(() => child.kill("SIGINT"));
  createInterface(child.stderr).on("line", complain);
  createInterface(child.stdout).on("line", (line) => {
    log.info(line);
    outcome.summary = line;
  });
  child.on("error", (error) => {
    complain(error.message);
  });
  return new Promise((resolve) => {
    child.on("close", (status) => {
      resolve({ ...outcome, succeeded: status === 0 });
    });
  });
}

async function report({ succeeded, summary, complaint }: Outcome, log: vscode.LogOutputChannel): Promise<void> {
  if (succeeded) {
    await vscode.window.showInformationMessage(summary ?? "Fetched.");
  } else if (await vscode.window.showWarningMessage(summary ?? complaint ?? "tglint fetch failed.", "Show Log")) {
    log.show();
  }
}
