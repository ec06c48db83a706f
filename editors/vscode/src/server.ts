import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { coverageNotification } from "./protocol.ts";
import { configuredProgram, showProblem } from "./settings.ts";
import type { StatusBar } from "./status.ts";

/** Files are picked by name, since their language depends on which other extensions are installed. */
export const documentSelector = ["**/*.{hcl,tf,tofu}", "**/*.{hcl,tf,tofu}.json"].map((pattern) => ({ scheme: "file", pattern }));

/** Server keeps one `tglint lsp` running. Starts and stops take turns, however fast the settings change. */
export class Server {
  readonly #log: vscode.LogOutputChannel;
  readonly #status: StatusBar;
  #client: LanguageClient | undefined;
  #turn = Promise.resolve();
  /** isWanted is set once the server has been asked for, even if it could not start. */
  isWanted = false;

  constructor(log: vscode.LogOutputChannel, status: StatusBar) {
    this.#log = log;
    this.#status = status;
  }

  restart(): Promise<void> {
    this.isWanted = true;
    void this.stop();
    return (this.#turn = this.#turn.then(() => this.#start()));
  }

  stop(): Promise<void> {
    return (this.#turn = this.#turn.then(() => this.#stop()));
  }

  /** running starts the server if need be. If it gives no client, the user has been told why. */
  async running(): Promise<LanguageClient | undefined> {
    await this.#turn;
    if (!this.#client?.isRunning()) {
      await this.restart();
    }
    return this.#client?.isRunning() ? this.#client : undefined;
  }

  async #start(): Promise<void> {
    const program = configuredProgram();
    if ("problem" in program) {
      this.#log.error(program.problem);
      this.#status.showStopped(program.problem);
      void showProblem(program.problem);
      return;
    }
    const args = ["lsp", ...program.args];
    const client = new LanguageClient(
      "tglint",
      { command: program.path, args },
      { documentSelector, initializationOptions: { coverage: true }, outputChannel: this.#log, revealOutputChannelOn: RevealOutputChannelOn.Never },
    );
    this.#client = client;
    client.onNotification(coverageNotification, (coverage) => {
      this.#status.showCoverage(coverage);
    });
    client.onDidChangeState(({ newState }) => {
      if (client !== this.#client) {
        return;
      }
      if (newState === State.Starting || newState === State.Running) {
        this.#status.showRunning();
      } else {
        this.#status.showStopped("tglint has stopped. Its log says why.");
      }
    });
    this.#log.info(`Starting ${[program.path, ...args].join(" ")}`);
    await client.start().catch((error: unknown) => {
      this.#log.error(String(error));
    });
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // The client ends a server that does not stop by itself.
    await client?.dispose().catch((error: unknown) => {
      this.#log.warn(String(error));
    });
  }
}
