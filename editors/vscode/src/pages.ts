import * as vscode from "vscode";
import { ErrorCodes, type LanguageClient, ResponseError } from "vscode-languageclient/node";

/** Page is how to get the text of a page. A live one is asked for again after each round of diagnostics. */
interface Page {
  load: (client: LanguageClient) => Promise<string>;
  isLive: boolean;
}

/** Pages shows what the server says in read-only tabs. */
export class Pages implements vscode.TextDocumentContentProvider {
  static readonly scheme = "tglint";

  readonly #pages = new Map<string, Page>();
  readonly #changes = new vscode.EventEmitter<vscode.Uri>();
  readonly #client: () => Promise<LanguageClient | undefined>;
  readonly onDidChange = this.#changes.event;

  constructor(client: () => Promise<LanguageClient | undefined>) {
    this.#client = client;
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const page = this.#pages.get(uri.toString());
    const client = page && (await this.#client());
    return page && client ? page.load(client).catch(describe) : "Run the command again.";
  }

  /** show opens a page. The id tells apart two with one title. */
  async show(title: string, id: string, page: Page): Promise<void> {
    // The tab shows what follows the last slash, so the title's own are written with a look-alike.
    const uri = vscode.Uri.from({ scheme: Pages.scheme, path: title.replaceAll("/", "\u2215"), query: id });
    this.#pages.set(uri.toString(), page);
    this.#changes.fire(uri);
    // The language wraps long lines: see configurationDefaults in package.json.
    const document = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), "tglint-output");
    await vscode.window.showTextDocument(document, { preview: false });
  }

  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (this.#pages.get(uri.toString())?.isLive) {
        this.#changes.fire(uri);
      }
    }
  }
}

export function describe(error: unknown): string {
  if (error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound) {
    return "This tglint is older than the extension, and lacks the command. Install a newer one.";
  }
  return `tglint: ${error instanceof Error ? error.message : String(error)}`;
}
