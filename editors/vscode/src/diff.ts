import path from "node:path";
import * as vscode from "vscode";
import type { Pages } from "./pages.ts";
import { diffRequest } from "./protocol.ts";
import { chooseTree } from "./status.ts";

/** showDiff shows what a tree changes against its default branch. It loads the tree twice, so it does not follow each edit. */
export async function showDiff(tree: string | undefined, pages: Pages): Promise<void> {
  const dir = await chooseTree(tree);
  if (dir === undefined) {
    return;
  }
  const uri = vscode.Uri.file(dir).toString();
  await pages.show(`diff ${path.basename(dir)}`, uri, {
    isLive: false,
    load: async (client) => {
      const { base, text } = await client.sendRequest(diffRequest, { uri });
      return `tglint diff --base ${base}\n\n${text}`;
    },
  });
}
