// The daily path on a web application, in editors/testdata/hono.txtar. A Python project is the second folder.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { folder, onDisk, play, read, until, type Workbench } from "./workbench";

const app = "src/app.ts";
const appTests = "src/app.test.ts";
const source = "src/shipping.ts";
const tests = "src/shipping.test.ts";
const basket = "src/admin/basket.ts";

const warnings = (code: Workbench) => code.editor(source).locator(".squiggly-warning");

async function only(code: Workbench, file: string): Promise<void> {
  await code.command("View: Close All Editor Groups");
  await code.command("Notifications: Clear All Notifications");
  await code.open(file);
}

async function take(code: Workbench, file: string, word: string, title: string): Promise<void> {
  await code.clickOn(file, word);
  await code.choose(await code.offered(title));
}

async function edit(code: Workbench, old: string, fresh: string): Promise<void> {
  writeFileSync(onDisk(source), read(source).replace(old, fresh));
  await code.editor(source).locator(".view-line", { hasText: fresh.trim() }).waitFor();
}

async function awaitUncovered(code: Workbench, ...lines: string[]): Promise<void> {
  await until(`just ${lines} did not run`, async () => {
    const uncovered = (await code.linesThat(source, "uncovered")).filter((line) => line.startsWith("return"));
    return `${uncovered.sort()}` === `${lines}` && (await code.linesThat(source, "covered")).includes("return 4;");
  });
}

void play({
  async "a route's mark leads to highlighted tests"(code) {
    await code.open(app);
    await code.marks(app).waitFor();
    await take(code, app, "/stock/:item", "Generate tests for GET /stock/:item");
    await code.lens(appTests, /Keep \d+ new tests/).waitFor();
    await until("they are highlighted", async () => `${await code.linesThat(appTests, "new")}`.includes("404"));
    await code.screenshot("vscode-review");
  },

  async "one case is dropped, and the rest are kept"(code) {
    const count = () => read(appTests).split("/stock/").length;
    const before = count();
    await code.lens(appTests, "Drop this case").last().click();
    await code.notification("Dropped").waitFor();
    assert.equal(count(), before - 1);
    await code.lens(appTests, /Keep \d+ new/).click();
    await code.lens(appTests, "Discard").waitFor({ state: "detached" });
    await until("no line is highlighted", async () => (await code.linesThat(appTests, "new")).length === 0);
    await code.marks(app).waitFor({ state: "detached" });
  },

  async "a weak-test mark leads to a test, and clears"(code) {
    await only(code, source);
    await take(code, source, "total", "Check the tests of shipping");
    await warnings(code).first().waitFor();
    await take(code, source, "50", "Add a test that catches this");
    await code.notification("New tests in").waitFor();
    await warnings(code).waitFor({ state: "detached" });
    assert.match(read(tests), /shipping\(50\)/);
  },

  async "with format on save, one undo takes out new tests and their import, and nothing else"(code) {
    const before = read(tests);
    assert.match(before, /^ {6}expect\(shipping\(10/m);
    await take(code, source, "euros", "Generate tests for euros");
    await code.notification("Wrote").waitFor();
    await code
      .editor(tests)
      .locator(".active-line-number")
      .filter({ hasText: /^\d\d$/ })
      .waitFor();
    await code.page.keyboard.press("ControlOrMeta+z");
    await code.command("File: Save without Formatting");
    await until("the file is as it was", () => read(tests) === before);
  },

  async "a private function is refused by name"(code) {
    await code.clickOn(source, '"van"');
    await code.command("Assay: Generate Tests at Cursor");
    await code.notification("abroad is not a public function").waitFor();
  },

  async "the gutter follows an edit, through a switch of tabs"(code) {
    await only(code, source);
    await code.command("Assay: Refresh Coverage");
    await awaitUncovered(code, 'return "bike";', "return cents / 100;");
    await code.lens(source, "% of lines").first().waitFor();
    await code.command("View: Show Explorer");
    await code.page
      .locator(".explorer-folders-view .monaco-list-row", { hasText: "admin" })
      .locator(".test-coverage-bars")
      .waitFor();
    await code.screenshot("vscode-coverage");
    await code.clickOn(source, "export");
    await code.page.keyboard.press("ControlOrMeta+Home");
    await code.page.keyboard.insertText("// Prices are in euros.\n\n");
    await code.command("File: Save without Formatting");
    await code.open(app);
    await code.open(source);
    await awaitUncovered(code, 'return "bike";', "return cents / 100;");
  },

  async "closing a gap clears the gutter"(code) {
    await take(code, source, '"bike"', "Generate a test that covers this");
    await code.notification("Wrote 1 passing test").waitFor();
    await awaitUncovered(code, "return cents / 100;");
    await code.command("Assay: Hide Coverage");
  },

  async "a refactor passes the gate, until the next edit"(code) {
    execSync("git add -A && git -c user.name=test -c user.email=test@example.test commit -qm Tests", { cwd: folder });
    await only(code, source);
    await edit(code, "total > 50", "50 < total");
    await code.gate("Gate (shop)").click();
    await code.gate("Gate (shop): passed").waitFor();
    await edit(code, "return 4;", "return 9;");
    await code.gate("Gate (shop): out of date").waitFor();
  },

  async "generating for the changes shows what broke, and asks"(code) {
    const before = read(tests);
    await code.page.keyboard.press("Control+Shift+G");
    await code.page.locator(".scm-view .monaco-list-row", { hasText: "shipping.ts" }).click({ button: "right" });
    await code.page.getByRole("menuitem", { name: "Generate Tests for the Changes" }).hover();
    await code.page.keyboard.press("Enter");
    const question = code.notification(/large orders ship free.*gave 4, and now gives 9.*Is the change meant/);
    await question.waitFor();
    await question.hover();
    await code.screenshot("vscode-question");
    await question.getByRole("button", { name: "It is not meant" }).click();
    await code.notification("No test was written").waitFor();
    assert.equal(read(tests), before);
  },

  async "the gate's advice is a button"(code) {
    await edit(code, "return 9;", "return 4;");
    await edit(code, "cents / 100", "cents / 10 / 10");
    await code.command("Assay: Run Gate");
    await code
      .notification("The gate failed: no test changed")
      .getByRole("button", { name: "Judge as a refactor" })
      .waitFor();
    await code.screenshot("vscode-verdict");
    await edit(code, "cents / 10 / 10", "cents / 100");
    await code.page.getByRole("button", { name: "Judge as a refactor" }).click();
    await code.gate("Gate (shop): passed").waitFor();
  },

  async "a folder's report is one click away, and leads to the suspected bug"(code) {
    await only(code, basket);
    await code.command("View: Show Explorer");
    await code.page.locator(".explorer-folders-view .monaco-list-row", { hasText: "admin" }).click({ button: "right" });
    await code.page.getByRole("menuitem", { name: "Generate Tests for This Folder" }).hover();
    await code.page.keyboard.press("Enter");
    await code
      .notification("Suspected bug in firstInitial([]): crashes with TypeError: Cannot read")
      .getByRole("button", { name: "Show the report" })
      .click();
    assert.equal(await code.report().locator("h2").first().innerText(), "Suspected bugs");
    await code.editor(basket).locator(".codelens-decoration", { hasText: "skipped:" }).waitFor();
    await code.screenshot("vscode-report");
    await code.report().getByRole("link", { name: basket }).first().click();
    await code.editor(basket).locator(".active-line-number", { hasText: /^8$/ }).waitFor();
  },

  async "the suspected bug gets a failing test, which is then discarded"(code) {
    await code.choose(await code.offered("Add a failing test for this"));
    await code.answer("should return", '""');
    await code.lens(basket, "failed").waitFor();
    await code.lens("src/admin/basket.test.ts", "Discard").click();
    await code.notification("Discarded").waitFor();
    assert.ok(existsSync(onDisk("src/admin/basket.test.ts")));
  },

  async "the other folder has its own verdict, and the Python extension's interpreter"(code) {
    await code.open("pricing.py");
    await code.gate("Gate (billing)").filter({ hasNotText: ":" }).waitFor();
    await code.command("Terminal: Create New Terminal (In Active Workspace)");
    await code.page.locator(".terminal.xterm.focus").waitFor();
    await code.page.keyboard.type(`assay doctor >'${onDisk("../doctor")}'\n`);
    await until("the terminal has run assay", () => read("../doctor").includes("selected in the editor"));
    await take(code, "pricing.py", "with_tax", "Generate tests for with_tax");
    await code.notification("test_pricing.py").waitFor();
  },
});
