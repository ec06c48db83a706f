// What `tglint lsp` adds to the protocol.
import { NotificationType, RequestType, type TextDocumentIdentifier } from "vscode-languageclient/node";

/** Coverage is how many of the output reads in the folder `uri` were checked. */
export interface Coverage {
  uri: string;
  reads: number;
  checked: number;
  /** How many reads wait for a remote module. */
  remote: number;
  text: string;
}

export interface Explanation {
  unit: string;
  text: string;
}

export const coverageNotification = new NotificationType<Coverage>("tglint/coverage");

export const explainRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, Explanation, void>("tglint/explain");
