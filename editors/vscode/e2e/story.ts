// From an untested function to a passing gate, in editors/testdata/vitest.txtar.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { folder, play, until } from "./workbench";

const source = "src/hex.ts";
const tests = "src/hex.test.ts";

const onDisk = (file: string) => path.join(folder, file);
const read = (file: string) => (existsSync(onDisk(file)) ? readFileSync(onDisk(file), "utf8") : "");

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
    await code.notification(/Wrote \d+ tests to src\/hex.test.ts/).waitFor();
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
    await code.editor(tests).waitFor();
    assert.match(read(tests), /expect\(parseHex\(/);
  },
});
