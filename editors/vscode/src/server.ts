import { execFile } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { coverageNotification } from "./protocol.ts";
import { configuredProgram, isBesideTerraformLS, type Program, showProblem } from "./settings.ts";
import type { StatusBar } from "./status.ts";

/** Files are picked by name, since their language depends on which other extensions are installed. */
export const documentSelector = ["**/*.{hcl,tf,tofu}", "**/*.{hcl,tf,tofu}.json"].map((pattern) => ({ scheme: "file", pattern }));

/** startLimit is how many milliseconds a program that never answers can hold up the next restart. */
const startLimit = 20_000;

/** Server keeps one `tglint lsp` running. Starts and stops take turns, however fast the settings change. */
export class Server {
  readonly #log: vscode.LogOutputChannel;
  readonly #status: StatusBar;
  #client: LanguageClient | undefined;
  #turn = Promise.resolve();
  /** isWanted is set once the server has been asked for, even if it could not start. */
  isWanted = false;
  readonly #rounds = new vscode.EventEmitter<void>();
  /** onDidLint fires after each round of diagnostics. */
  readonly onDidLint = this.#rounds.event;

  constructor(log: vscode.LogOutputChannel, status: StatusBar) {
    this.#log = log;
    this.#status = status;
  }

  restart(): Promise<void> {
    this.isWanted = true;
    void this.stop();
    return this.#inTurn(() => this.#start());
  }

  stop(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  /** running starts the server if need be. If it gives no client, the user has been told why. */
  async running(): Promise<LanguageClient | undefined> {
    await this.#turn;
    if (!this.#client?.isRunning()) {
      await this.restart();
    }
    return this.#client?.isRunning() ? this.#client : undefined;
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(work).catch((error: unknown) => {
      this.#log.error(String(error));
    });
    return this.#turn;
  }

  async #start(): Promise<void> {
    const program = configuredProgram();
    if ("problem" in program) {
      this.#giveUp(program.problem);
      return;
    }
    const refusal = await refusalOf(program);
    if (refusal !== undefined) {
      this.#giveUp(`${program.path} does not start: ${refusal}`);
      return;
    }
    const args = ["lsp", ...program.args];
    const initializationOptions = { coverage: true, besideTerraformLS: isBesideTerraformLS() };
    const client = new LanguageClient(
      "tglint",
      { command: program.path, args },
      { documentSelector, initializationOptions, outputChannel: this.#log, revealOutputChannelOn: RevealOutputChannelOn.Never },
    );
    this.#client = client;
    client.onNotification(coverageNotification, (coverage) => {
      this.#status.showCoverage(coverage);
      this.#rounds.fire();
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
    await Promise.race([client.start(), delay(startLimit)]);
  }

  #giveUp(problem: string): void {
    this.#log.error(problem);
    this.#status.showStopped(problem);
    void showProblem(problem);
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // The client ends a server that does not stop by itself.
    await client?.dispose();
  }
}

/**
 * refusalOf starts the server and hangs up, to learn whether it takes its flags.
 * The client would start it five times over, and never show the reason.
 */
function refusalOf(program: Program): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile(program.path, ["lsp", ...program.args], { timeout: startLimit, windowsHide: true }, (error, _stdout, stderr) => {
      // A server that is left without a shutdown exits with 1.
      resolve(error === null || error.code === 1 ? undefined : stderr.trim() || error.message);
    });
    child.stdin?.end();
  });
}
