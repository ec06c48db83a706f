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
  /** Set if nothing could be checked. The text then says why. */
  failed: boolean;
}

export interface Explanation {
  unit: string;
  text: string;
}

export const coverageNotification = new NotificationType<Coverage>("tglint/coverage");

export const explainRequest = new RequestType<{ textDocument: TextDocumentIdentifier; unit: string }, Explanation, void>("tglint/explain");

export const unitsRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, { name: string; uri: string }[], void>("tglint/units");

export const diffRequest = new RequestType<{ uri: string }, { base: string; text: string }, void>("tglint/diff");
