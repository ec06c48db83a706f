// One user's session in real VS Code. TestRealVSCode in cmd/tglint gives it a release and a tree, and judges the files that it leaves.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { findBinary } from "../../src/binary.ts";
import { CodeServer } from "./code-server.ts";
import { eventually, patience, Workbench } from "./workbench.ts";

const release = process.env.TGLINT_TEST_RELEASE ?? assert.fail("run this through TestRealVSCode");
const tree = process.env.TGLINT_TEST_TREE ?? assert.fail("run this through TestRealVSCode");
const out = path.join(import.meta.dirname, "..", "..", "out");

const consumer = "prod/dns-child/terragrunt.hcl";
const producerModule = "modules/parent-zones/main.tf";
const status = ".statusbar-item";
const notification = ".notification-list-item";

const read = (name: string) => readFileSync(path.join(tree, name), "utf8");

function write(name: string, content: string, mode = 0o644): void {
  mkdirSync(path.dirname(path.join(tree, name)), { recursive: true });
  writeFileSync(path.join(tree, name), content, { mode });
}

/** The tree brings a tglint of its own, which notes each start. Its settings name it, and it is first on PATH. */
function plantBinary(): void {
  write(".vscode/bin/tglint", `#!/bin/sh\necho "$@" >>"$0.log"\nexec "${release}/tglint" "$@"\n`, 0o755);
  write(".vscode/settings.json", JSON.stringify({ "tglint.path": ".vscode/bin/tglint", "tglint.args": ["--disable=run-cmd-too-early"] }));
}

async function lintsWithoutTrust(vscode: Workbench): Promise<void> {
  await vscode.see(status, "Restricted Mode");
  await vscode.open(consumer, 16, 28);
  await vscode.page.locator(".squiggly-error").first().waitFor();
  await vscode.see(status, "tglint: 0 of 1 read checked");
  await vscode.shown(status, "tglint:").click();
  await vscode.shown(".quick-input-list .monaco-list-row", "tglint: Fetch Remote Modules").click();
  await vscode.see(notification, "needs your trust");
  assert.equal(existsSync(path.join(tree, ".vscode/bin/tglint.log")), false);
}

async function takesTheSettingsOnceTrusted(vscode: Workbench): Promise<void> {
  await vscode.command("Workspaces: Manage Workspace Trust");
  await vscode.page.getByRole("button", { name: /^Trust(,|$)/ }).first().click();
  await eventually(() => {
    assert.match(read(".vscode/bin/tglint.log"), /^lsp --disable=run-cmd-too-early$/m);
  });
  await vscode.command("View: Close All Editors");
}

async function followsTheSettings(vscode: Workbench): Promise<void> {
  write(".vscode/settings.json", JSON.stringify({ "tglint.path": "gone/tglint" }));
  await vscode.see(notification, "tglint.path names gone/tglint");
  await vscode.see(status, "tglint: not running");
  write(".vscode/settings.json", JSON.stringify({ "tglint.args": ["--no-such-flag"] }));
  await vscode.see(notification, "unknown flag: --no-such-flag");
  write(".vscode/settings.json", "{}");
  await vscode.open(consumer, 16, 28);
  await vscode.see(status, "tglint: 0 of 1 read checked");
}

async function fetches(vscode: Workbench): Promise<void> {
  await vscode.command("tglint: Fetch Remote Modules");
  await vscode.see(notification, "Fetched 1 source");
  await vscode.see(status, "tglint: 1 of 1 read checked");
  await vscode.command("Notifications: Clear All Notifications");
}

async function explains(vscode: Workbench): Promise<void> {
  await vscode.command("tglint: Explain This Unit");
  await vscode.see(".view-line", /first\sapply\s+fallback:/);
}

async function showsTheFinding(vscode: Workbench): Promise<void> {
  await vscode.open(consumer, 16, 28);
  await vscode.page.mouse.move(0, 0);
  await vscode.press(["Control+K", "Control+I"], vscode.shown(".monaco-hover", /holds null on the first apply.*run-cmd-too-early.*Quick Fix/s));
  await vscode.page.screenshot({ path: path.join(out, "vscode.png") });
}

async function fixes(vscode: Workbench): Promise<void> {
  await vscode.press(["Control+."], vscode.shown(".action-widget .monaco-list-row.focused", /dependency/));
  await vscode.page.keyboard.press("Enter");
  await vscode.see(status, "tglint: 2 of 2 reads checked");
  await vscode.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await saveUntil(vscode, consumer, /dependency\.dns_parent\.outputs\.zone_ids/);
}

async function renames(vscode: Workbench): Promise<void> {
  await vscode.open(producerModule, 10, 12);
  await vscode.see(status, "Plain Text");
  await renameTo(vscode, "hosted_zones");
  await saveUntil(vscode, producerModule, /output "hosted_zones"/);
  await saveUntil(vscode, consumer, /outputs\.hosted_zones/);
}

async function addsLayouts(vscode: Workbench): Promise<void> {
  const unit = (name: string, color: string) => `unit "${name}" {\n  source = "../catalog/web"\n  path = "${name}"\n  values = { color = "${color}" }\n}\n`;
  write("live/terragrunt.stack.hcl", unit("blue", "azure") + unit("green", "lime"));
  write("catalog/web/terragrunt.hcl", "inputs = { color = values.color }\n");
  write("catalog/web/main.tf", 'variable "color" {}\n');
  write(".gitmodules", '[submodule "library"]\n\tpath = library\n\turl = ../library.git\n');
  write("library/.git", "gitdir: ../.git/modules/library\n");
  write("library/dns/main.tf", 'output "apex" {\n  value = "example.com"\n}\n');
  write("edge/dns/terragrunt.hcl", 'terraform {\n  source = "../../library//dns"\n}\n');
  write("edge/cdn/terragrunt.hcl", 'dependency "dns" {\n  config_path = "../dns"\n}\ninputs = { apex = dependency.dns.outputs.apex }\n');
  write("shared/app.hcl", "inputs = { region = basename(get_terragrunt_dir()) }\n");
  for (const region of ["east", "west"]) {
    write(`regions/${region}/main.tf`, 'variable "region" {}\n');
    symlinkSync("../../shared/app.hcl", path.join(tree, "regions", region, "terragrunt.hcl"));
  }
  await vscode.see(status, "tglint: 3 of 3 reads checked");
}

async function opensARemoteModule(vscode: Workbench): Promise<void> {
  await vscode.open("prod/app/terragrunt.hcl", 4, 41);
  await vscode.press(["F12"], vscode.shown(".tab.active", ".tf"));
  await vscode.see(".view-line", /output\s"id"/);
  await vscode.press(["x"], vscode.shown(".monaco-editor-overlaymessage", /read-?only/i));
}

async function offersTheUnitsOfAStack(vscode: Workbench): Promise<void> {
  await vscode.open("catalog/web/terragrunt.hcl", 1, 2);
  await vscode.command("tglint: Explain This Unit");
  await vscode.shown(".quick-input-list .monaco-list-row", "green").click();
  await vscode.see(".view-line", /value\s+"lime"/);
  write("live/terragrunt.stack.hcl", read("live/terragrunt.stack.hcl").replace("lime", "moss"));
  await vscode.see(".view-line", /value\s+"moss"/);
}

async function offersTheUnitsThatShareAConfig(vscode: Workbench): Promise<void> {
  await vscode.open("shared/app.hcl", 1, 3);
  await vscode.command("tglint: Explain This Unit");
  await vscode.shown(".quick-input-list .monaco-list-row", "regions/west").click();
  await vscode.see(".view-line", /value\s+"west"/);
}

async function renamesInASubmodule(vscode: Workbench): Promise<void> {
  await vscode.open("library/dns/main.tf", 1, 11);
  await renameTo(vscode, "zone_name");
  await saveUntil(vscode, "library/dns/main.tf", /output "zone_name"/);
  await saveUntil(vscode, "edge/cdn/terragrunt.hcl", /outputs\.zone_name/);
}

async function showsTheDiff(vscode: Workbench): Promise<void> {
  await vscode.command("tglint: Show Diff Against the Default Branch");
  await vscode.see(".view-line", /tglint\sdiff\s--base\smain/);
  await vscode.see(".view-line", /\+.*unit/);
}

/** The steps in other layouts take too long for each commit. */
const layoutSteps = process.env.TGLINT_TEST_LAYOUTS
  ? [addsLayouts, opensARemoteModule, offersTheUnitsOfAStack, offersTheUnitsThatShareAConfig, renamesInASubmodule, showsTheDiff]
  : [];

async function renameTo(vscode: Workbench, name: string): Promise<void> {
  const input = vscode.page.locator(".rename-box input");
  await vscode.press(["F2"], input);
  await input.fill(name);
  await input.press("Enter");
}

async function saveUntil(vscode: Workbench, name: string, content: RegExp): Promise<void> {
  await eventually(async () => {
    await vscode.page.keyboard.press("Control+S");
    assert.match(read(name), content);
  });
}

const home = mkdtempSync(path.join(tmpdir(), "vscode-"));
const server = new CodeServer(home, [path.join(tree, ".vscode/bin"), release]);
const browserBinary = findBinary({ setting: "chromium", env: process.env, home, folders: [], isTrusted: true });
const browser = await chromium.launch({
  executablePath: "path" in browserBinary ? browserBinary.path : assert.fail("chromium is not on PATH: run tools/install"),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  timeout: patience,
});
const page = await browser.newPage({ viewport: { width: 1280, height: 620 }, colorScheme: "dark" });
page.setDefaultTimeout(patience);
try {
  plantBinary();
  server.run("--install-extension", path.join(release, "tglint_1.2.3_vscode.vsix"));
  assert.match(server.run("--list-extensions", "--show-versions"), /^tglint\.tglint@1\.2\.3$/m);
  await page.goto(`${await server.start()}?folder=${encodeURIComponent(tree)}`);
  for (const step of [lintsWithoutTrust, takesTheSettingsOnceTrusted, followsTheSettings, fetches, explains, showsTheFinding, fixes, renames, ...layoutSteps]) {
    console.log(step.name);
    await step(new Workbench(page));
  }
} catch (error) {
  await page.screenshot({ path: path.join(out, "failure.png") });
  console.error(`${server.extensionLog()}editors/vscode/out/failure.png shows the window.`);
  throw error;
} finally {
  await browser.close();
  await server.stop();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
