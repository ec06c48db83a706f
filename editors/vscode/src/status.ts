import * as vscode from "vscode";
import { isWithin } from "./binary.ts";
import type { Coverage } from "./protocol.ts";

/** StatusBar shows the coverage of the tree that is being edited. */
export class StatusBar {
  readonly #item = vscode.window.createStatusBarItem("coverage", vscode.StatusBarAlignment.Left);
  readonly #listener = vscode.window.onDidChangeActiveTextEditor(() => {
    this.#showActiveTree();
  });
  readonly #trees = new Map<string, Coverage>();
  /** tree is the folder whose coverage is shown. It stays while a file of no tree is in front. */
  tree: string | undefined;

  constructor() {
    this.#item.name = "tglint coverage";
    this.#item.command = { title: "tglint commands", command: "workbench.action.quickOpen", arguments: [">tglint: "] };
  }

  showRunning(): void {
    this.#forget();
    this.#show("tglint", "Coverage shows once the tree is linted.");
  }

  showStopped(reason: string): void {
    this.#forget();
    this.#show("$(warning) tglint: not running", reason);
  }

  showCoverage(coverage: Coverage): void {
    const tree = vscode.Uri.parse(coverage.uri).fsPath;
    this.#trees.set(tree, coverage);
    this.tree ??= tree;
    this.#showActiveTree();
  }

  dispose(): void {
    this.#listener.dispose();
    this.#item.dispose();
  }

  #forget(): void {
    this.#trees.clear();
    this.tree = undefined;
  }

  #showActiveTree(): void {
    const file = vscode.window.activeTextEditor?.document.uri.fsPath;
    const holders = [...this.#trees.keys()].filter((tree) => file !== undefined && isWithin(file, tree));
    this.tree = holders.sort((a, b) => b.length - a.length)[0] ?? this.tree;
    const coverage = this.tree === undefined ? undefined : this.#trees.get(this.tree);
    if (coverage?.failed) {
      this.#show("$(warning) tglint: nothing is checked", coverage.text);
    } else if (coverage !== undefined) {
      const { checked, reads, remote, text } = coverage;
      const icon = remote > 0 ? "$(cloud-download) " : "";
      this.#show(`${icon}tglint: ${checked} of ${reads} ${reads === 1 ? "read" : "reads"} checked`, text);
    }
  }

  #show(text: string, tooltip: string): void {
    this.#item.text = text;
    this.#item.tooltip = tooltip;
    this.#item.show();
  }
}

/** chooseTree returns the tree that is being edited, or else asks for one of the workspace's folders. */
export async function chooseTree(tree: string | undefined): Promise<string | undefined> {
  if (tree !== undefined) {
    return tree;
  }
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showInformationMessage("Open a Terragrunt tree first.");
  }
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  return folder?.uri.fsPath;
}
