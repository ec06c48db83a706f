import path from "node:path";
import * as vscode from "vscode";
import { showDiff } from "./diff.ts";
import { explain } from "./explain.ts";
import { fetchSources } from "./fetch.ts";
import { Pages } from "./pages.ts";
import { documentSelector, Server } from "./server.ts";
import { StatusBar } from "./status.ts";

const terragruntFiles = ["terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl", ".tglint.hcl"];

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("tglint", { log: true });
  const status = new StatusBar();
  const server = (activeServer = new Server(log, status));
  const pages = new Pages(() => server.running());

  const startFor = async (document: vscode.TextDocument) => {
    const isNeeded = !server.isWanted && (await belongsToTerragrunt(document));
    // Another document may have started it meanwhile.
    if (isNeeded && !server.isWanted) {
      await server.restart();
    }
  };
  const restartIfWanted = () => (server.isWanted ? server.restart() : undefined);

  context.subscriptions.push(
    log,
    status,
    vscode.workspace.registerTextDocumentContentProvider(Pages.scheme, pages),
    server.onDidLint(() => {
      pages.refresh();
    }),
    vscode.commands.registerCommand("tglint.explain", () => explain(server, pages)),
    vscode.commands.registerCommand("tglint.diff", () => showDiff(status.tree, pages)),
    vscode.commands.registerCommand("tglint.fetch", () => fetchSources(status.tree, log)),
    vscode.commands.registerCommand("tglint.restart", () => server.restart()),
    vscode.commands.registerCommand("tglint.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeConfiguration((change) => (change.affectsConfiguration("tglint") ? restartIfWanted() : undefined)),
    vscode.workspace.onDidChangeWorkspaceFolders(restartIfWanted),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfWanted),
  );
  for (const document of vscode.workspace.textDocuments) {
    void startFor(document);
  }
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

/** In a workspace of plain Terraform or Packer, the extension starts nothing and says nothing. */
async function belongsToTerragrunt(document: vscode.TextDocument): Promise<boolean> {
  if (vscode.languages.match(documentSelector, document) === 0) {
    return false;
  }
  if (terragruntFiles.includes(path.basename(document.fileName))) {
    return true;
  }
  const found = await vscode.workspace.findFiles(`**/{${terragruntFiles.join(",")}}`, "**/{node_modules,.terraform}/**", 1);
  return found.length > 0;
}
