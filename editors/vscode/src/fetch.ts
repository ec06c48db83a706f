import { spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { askForTrust, configuredProgram, type Program, showProblem } from "./settings.ts";
import { chooseTree } from "./status.ts";

/** fetchSources runs `tglint fetch` in a tree. The server notices the cache by itself. */
export async function fetchSources(tree: string | undefined, log: vscode.LogOutputChannel): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    void askForTrust("Fetching uses your credentials on the hosts that this workspace names, so it needs your trust.");
    return;
  }
  const program = configuredProgram();
  if ("problem" in program) {
    void showProblem(program.problem);
    return;
  }
  const dir = await chooseTree(tree);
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
