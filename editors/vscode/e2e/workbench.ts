// Drives VS Code in a browser as a user would. editors/vscode_test.go starts it and sets E2E_*.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

/** Bounds one wait. It is only reached when something is broken. */
const patience = Number(process.env.E2E_PATIENCE_MS ?? 300_000);

function given(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set: run this with "go test ./editors"`);
}

export const folder = given("E2E_FOLDER");
export const onDisk = (file: string) => path.join(folder, file);
export const read = (file: string) => (existsSync(onDisk(file)) ? readFileSync(onDisk(file), "utf8") : "");

/** An attempt that waits for something should wait longer each time, or a slow machine would never get there. */
export async function until(what: string, holds: (attempt: number) => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + patience;
  for (let attempt = 1; !(await holds(attempt)); attempt++) {
    assert.ok(Date.now() < deadline, `waited in vain until ${what}`);
    await sleep(100);
  }
}

/** Counts notifications. VS Code takes one down and draws it anew when it is repeated, so for a moment there are none. */
export async function countOnceShown(locator: Locator): Promise<number> {
  let count = 0;
  await until("a notification is shown", async () => {
    count = await locator.count();
    return count > 0;
  });
  return count;
}

function appears(locator: Locator, timeout: number): Promise<boolean> {
  return locator.waitFor({ timeout }).then(
    () => true,
    () => false,
  );
}

export class Workbench {
  constructor(readonly page: Page) {}

  /** The editor that shows a file, named from the folder. */
  editor(file: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"]`);
  }

  marks(file: string): Locator {
    return this.editor(file).locator(".squiggly-info");
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  gate(text: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  lens(file: string, text: string | RegExp): Locator {
    return this.editor(file).locator(".codelens-decoration a", { hasText: text });
  }

  report(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Returns the visible lines that assay has marked in one way, as the styles of its decorations tell. */
  linesThat(file: string, are: "covered" | "uncovered" | "new"): Promise<string[]> {
    return this.editor(file).evaluate((editor, kind) => {
      const lines = [...editor.querySelectorAll<HTMLElement>(".view-line")];
      return [...editor.querySelectorAll<HTMLElement>('.view-overlays [class*="TextEditorDecorationType"]')]
        .filter(
          (mark) =>
            getComputedStyle(mark).borderLeftStyle === { covered: "solid", uncovered: "dotted", new: "none" }[kind],
        )
        .map((mark) => lines.find((line) => line.style.top === mark.parentElement?.style.top)?.textContent ?? "")
        .map((text) => text.replaceAll("\u00a0", " ").trim());
    }, are);
  }

  /** A row of the open quick pick. */
  row(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  /** Types into Quick Open until the row is offered: files and commands arrive while VS Code starts. */
  private async quickOpen(query: string, row: string): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    await until(`"${row}" is offered`, async (attempt) => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      if (!(await appears(input, 3000 * attempt))) {
        return false;
      }
      await input.fill(query);
      return appears(this.row(row), 5000 * attempt);
    });
    await this.row(row).click();
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.quickOpen(file, path.basename(file));
    await this.editor(file).waitFor();
  }

  async clickOn(file: string, word: string, button: "left" | "right" = "left"): Promise<void> {
    await this.editor(file).locator(".view-line").getByText(word).first().click({ button });
  }

  /** Opens the light bulb's menu at the cursor, and returns the action with a title. */
  async offered(title: string): Promise<Locator> {
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await until(`"${title}" is offered`, async (attempt) => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("ControlOrMeta+.");
      return appears(action, 10_000 * attempt);
    });
    return action;
  }

  /** The menu ignores clicks until the pointer has moved over it. */
  async choose(action: Locator): Promise<void> {
    await action.hover({ force: true });
    await action.click({ force: true });
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Saves a picture in each theme, if scripts/screenshots asked for them. */
  async screenshot(name: string): Promise<void> {
    const into = process.env.E2E_SCREENSHOTS;
    if (into) {
      for (const colorScheme of ["light", "dark"] as const) {
        await this.page.emulateMedia({ colorScheme });
        await sleep(1500); // Lets colors and lenses settle.
        await this.page.screenshot({ path: path.join(into, colorScheme, `${name}.png`) });
      }
    }
  }
}

/** Plays named steps in order, and stops at the first that fails. */
export async function play(steps: Record<string, (code: Workbench) => Promise<void>>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: given("E2E_CHROMIUM"),
    // Chromium will not start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1500, height: 740 }, locale: "en-US", colorScheme: "dark" });
  page.setDefaultTimeout(patience);
  try {
    const workspace = `${folder}.code-workspace`;
    await page.goto(
      `${given("E2E_ADDRESS")}?${new URLSearchParams(existsSync(workspace) ? { workspace } : { folder })}`,
    );
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    for (const [name, step] of Object.entries(steps)) {
      console.log(`${process.uptime().toFixed(1)} s: ${name}`);
      await step(new Workbench(page));
    }
  } catch (error) {
    const picture = path.join(os.tmpdir(), `assay-${path.basename(process.argv[1] ?? "", ".ts")}-failure.png`);
    await page.screenshot({ path: picture });
    // Notifications that have faded are still listed there.
    await page
      .locator('[id="status.notifications"]')
      .click({ timeout: 2000 })
      .catch(() => undefined);
    console.error(error, `\nThe window, also in ${picture}:\n${await page.locator("body").innerText()}`);
    process.exitCode = 1;
  } finally {
    await browser.close();
  }
}
