// From an untested function to a passing gate, in editors/testdata/vitest.txtar.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { onDisk, play, read, until } from "./workbench";

const source = "src/hex.ts";
const tests = "src/hex.test.ts";

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

void play({
  async "an untested function is marked"(code) {
    await code.open(source);
    await code.marks(source).waitFor();
    await code.command("View: Toggle Primary Side Bar Visibility");
  },

  async "the quick fix writes tests, and shows them beside the source"(code) {
    await code.clickOn(source, "parseHex");
    const fix = await code.offered("Generate tests for parseHex");
    await code.screenshot("vscode-quick-fix");
    await code.choose(fix);
    await code.notification(/Wrote \d+ passing tests to src\/hex.test.ts/).waitFor();
    assert.ok(await code.editor(source).isVisible());
    assert.ok(await code.editor(tests).isVisible());
    assert.match(read(tests), /expect\(parseHex\(/);
  },

  async "the mark goes, and a lens counts the tests"(code) {
    await code.marks(source).waitFor({ state: "detached" });
    await code
      .editor(source)
      .locator(".codelens-decoration", { hasText: /\d+ tests/ })
      .waitFor();
    await code.screenshot("vscode-tests");
  },

  async "the hover links to the tests"(code) {
    await code.editor(source).locator(".view-line").getByText("parseHex").hover();
    await code.page.locator(".monaco-hover a", { hasText: "throws RangeError" }).click();
    await code
      .editor(tests)
      .locator(".active-line-number")
      .filter({ hasText: /^\d\d$/ })
      .waitFor();
  },

  async "one undo removes the tests, and the mark is back"(code) {
    await code.page.keyboard.press("ControlOrMeta+z");
    await until("the test file is gone", () => !existsSync(onDisk(tests)));
    await code.marks(source).waitFor();
  },

  async "the context menu writes them again"(code) {
    await code.clickOn(source, "parseHex", "right");
    await code.page.getByRole("menuitem", { name: "Assay" }).hover();
    const item = code.page.getByRole("menuitem", { name: "Generate Tests at Cursor" });
    await item.hover();
    await code.page.keyboard.press("Enter");
    await code.lens(tests, "Keep").click();
    await code.notification("Kept").waitFor();
    assert.match(read(tests), /expect\(parseHex\(/);
  },

  async "a regression test is added from a call and its result"(code) {
    await code.clickOn(source, "parseHex");
    await code.command("Assay: Add Regression Test...");
    await code.page.locator('.quick-input-box input[placeholder^="parseHex(\\""]').fill("parseHex(nothing)");
    await code.page.locator(".quick-input-message", { hasText: "is not a call" }).waitFor();
    await code.page.locator(".quick-input-box input").fill("");
    await code.answer("The call that shows the bug", 'parseHex("0X1f")');
    await code.answer("should return", "31");
    await until("the test is saved", () => read(tests).includes('expect(parseHex("0X1f")).toBe(31)'));
    await code.lens(source, /1 of \d+ tests failed/).waitFor();
  },

  async "the gate fails, and its violation leads to the failing test"(code) {
    await code.gate("Gate").click();
    await code.gate("Gate: tests fail").waitFor();
    await code.clickOn(source, "parseHex");
    await code.gate("Gate: tests fail").click();
    await code.report().getByText("The gate failed").waitFor();
    await code.screenshot("vscode-gate");
    await code.report().getByRole("link", { name: tests }).first().click();
    await code.editor(tests).and(code.page.locator(".focused")).waitFor();
    await code.editor(tests).locator(".view-line", { hasText: "0X1f" }).first().waitFor();
  },

  async "with the bug mended, the gate passes"(code) {
    writeFileSync(onDisk(source), read(source).replace('text.startsWith("0x")', "/^0x/i.test(text)"));
    await code.editor(source).getByText("startsWith").waitFor({ state: "detached" });
    await code.command("Assay: Run Gate");
    await code.gate("Gate: passed").waitFor();
  },

  async "coverage is shown in the gutter and the explorer"(code) {
    await code.clickOn(source, "parseHex");
    await code.command("Assay: Refresh Coverage");
    await until("lines are covered", async () => (await code.linesThat(source, "covered")).length > 0);
    assert.deepEqual(await code.linesThat(source, "uncovered"), []);
    await code.command("View: Show Explorer");
    const row = code.page.locator(".explorer-folders-view .monaco-list-row", { hasText: "hex.ts" });
    await row.locator(".test-coverage-bars").waitFor();
  },

  async "the Cancel button ends the loop's agent"(code) {
    await code.command("Assay: Run Agent Loop...");
    await code.answer("What should the agent build", "Wait");
    await until("the agent runs", () => read("../agent").endsWith("\n"));
    await code.notification("Assay").getByRole("button", { name: "Cancel" }).click();
    await until("the agent is gone", () => !isRunning(Number(read("../agent"))));
  },

  async "the doctor reports in the output channel"(code) {
    await code.command("Assay: Doctor");
    await code.page.locator(".panel .view-line", { hasText: "confinement" }).waitFor();
  },
});
