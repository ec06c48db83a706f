// Sets up and starts VS Code, with all its state in one folder.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

const userSettings = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
};

export class CodeServer {
  readonly #home: string;
  readonly #flags: string[];
  readonly #env: NodeJS.ProcessEnv;
  #process: ChildProcess | undefined;

  constructor(home: string, pathEntries: string[]) {
    const data = path.join(home, "data");
    const extensions = path.join(home, "extensions");
    mkdirSync(path.join(data, "User"), { recursive: true });
    writeFileSync(path.join(data, "User", "settings.json"), JSON.stringify(userSettings));
    cpSync(path.join(import.meta.dirname, "hcl-language"), path.join(extensions, "test.hcl-language-1.0.0"), { recursive: true });
    this.#home = home;
    this.#flags = ["--user-data-dir", data, "--extensions-dir", extensions];
    // Extensions get their PATH from a login shell.
    writeFileSync(path.join(home, ".profile"), `PATH="${pathEntries.join(":")}:$PATH"\n`);
    this.#env = { HOME: home, SHELL: "/bin/sh", PATH: process.env.PATH, SSL_CERT_FILE: process.env.SSL_CERT_FILE, EXTENSIONS_GALLERY: "{}" };
  }

  /** run gives VS Code one command, and returns what it prints. */
  run(...args: string[]): string {
    return execFileSync("code-server", [...this.#flags, ...args], { env: this.#env, encoding: "utf8" });
  }

  /** start returns the address, once VS Code listens on it. */
  async start(): Promise<string> {
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn("code-server", [...this.#flags, ...flags], { env: this.#env, stdio: ["ignore", "pipe", "inherit"] });
    this.#process = server;
    return new Promise((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address !== undefined) {
          resolve(address);
        }
      });
      server.on("error", reject).on("exit", () => {
        reject(new Error("code-server ended before it listened"));
      });
    });
  }

  /** extensionLog is what “tglint: Show Log” would show. */
  extensionLog(): string {
    const logs = readdirSync(this.#home, { recursive: true, encoding: "utf8" }).filter((name) => path.basename(name) === "tglint.log");
    return logs.map((name) => readFileSync(path.join(this.#home, name), "utf8")).join("");
  }

  async stop(): Promise<void> {
    const server = this.#process;
    if (server?.kill()) {
      await new Promise((resolve) => server.on("exit", resolve));
    }
    // A process of VS Code that lingers would hold the pipe open, and so keep this script alive.
    server?.stdout?.destroy();
  }
}
