import * as vscode from "vscode";
import { ErrorCodes, ResponseError } from "vscode-languageclient/node";
import { explainRequest, type Explanation } from "./protocol.ts";
import { documentSelector, type Server } from "./server.ts";

/** Explainer shows what `tglint explain` says, in a read-only page. */
export class Explainer implements vscode.TextDocumentContentProvider {
  static readonly scheme = "tglint";

  readonly #pages = new Map<string, string>();
  readonly #changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changes.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.#pages.get(uri.toString()) ?? "Run “tglint: Explain This Unit” again.";
  }

  async explain(server: Server): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document === undefined || vscode.languages.match(documentSelector, document) === 0) {
      void vscode.window.showInformationMessage("Open a unit's terragrunt.hcl to have it explained.");
      return;
    }
    const client = await server.running();
    if (client === undefined) {
      return;
    }
    try {
      await this.#show(await client.sendRequest(explainRequest, { textDocument: { uri: document.uri.toString() } }));
    } catch (error) {
      void vscode.window.showWarningMessage(describe(error));
    }
  }

  async #show({ unit, text }: Explanation): Promise<void> {
    // The tab shows what follows the last slash, so the unit's own are written with a look-alike.
    const uri = vscode.Uri.from({ scheme: Explainer.scheme, path: `explain ${unit.replaceAll("/", "\u2215")}` });
    this.#pages.set(uri.toString(), text);
    this.#changes.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: false });
  }
}

function describe(error: unknown): string {
  if (error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound) {
    return "This tglint is older than the extension, and cannot explain in the editor. Install a newer one.";
  }
  return `tglint: ${error instanceof Error ? error.message : String(error)}`;
}
