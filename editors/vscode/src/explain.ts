import * as vscode from "vscode";
import { describe, type Pages } from "./pages.ts";
import { explainRequest, unitsRequest } from "./protocol.ts";
import { documentSelector, type Server } from "./server.ts";

/** explain shows the inputs of the unit that the active file belongs to. If there are several, it asks which. */
export async function explain(server: Server, pages: Pages): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document === undefined || vscode.languages.match(documentSelector, document) === 0) {
    void vscode.window.showInformationMessage("Open a unit's terragrunt.hcl to have it explained.");
    return;
  }
  const textDocument = { uri: document.uri.toString() };
  try {
    const units = (await (await server.running())?.sendRequest(unitsRequest, { textDocument })) ?? [];
    const choices = units.map(({ name, uri }) => ({ label: name, uri }));
    const unit = choices.length > 1 ? await vscode.window.showQuickPick(choices, { placeHolder: "Which unit?" }) : choices[0];
    if (unit !== undefined) {
      await pages.show(`explain ${unit.label}`, unit.uri, {
        isLive: true,
        load: async (client) => (await client.sendRequest(explainRequest, { textDocument, unit: unit.uri })).text,
      });
    }
  } catch (error) {
    void vscode.window.showWarningMessage(describe(error));
  }
}
