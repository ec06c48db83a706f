// What a user does in VS Code's window. Each step waits for its effect, never for a time.
import type { Locator, Page } from "playwright-core";

/** patience is how long any step may take, on a slow machine under load. */
export const patience = 120_000;

/** glance is how long to wait before a key that the window may have dropped is pressed again. */
const glance = { timeout: 10_000 };

/** eventually tries a step until it no longer throws. */
export async function eventually(step: () => unknown): Promise<void> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      await step();
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  shown(selector: string, hasText: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector: string, text: string | RegExp): Promise<void> {
    await this.shown(selector, text).waitFor();
  }

  /** search types into Go to File, which also takes “>command” and “:line:column”. */
  async search(text: string): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("Control+P");
    await this.page.locator(".quick-input-box input").fill(text, glance);
  }

  async pick(text: string, row: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.search(text);
      await this.shown(".quick-input-list .monaco-list-row", row).click(glance);
    });
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async open(file: string, line: number, column: number): Promise<void> {
    const dir = file.slice(0, file.lastIndexOf("/"));
    await this.pick(`${file}:${line}:${column}`, dir);
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** press repeats a chord until it has its effect, since a provider may not be registered yet. */
  async press(keys: string[], effect: Locator): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      for (const key of keys) {
        await this.page.keyboard.press(key);
      }
      await effect.waitFor(glance);
    });
  }
}
