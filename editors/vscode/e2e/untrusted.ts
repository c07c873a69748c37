// The folder's own programs each add their name to ../ran when they are run.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { countOnceShown, folder, play } from "./workbench";

const source = "pricing.py";
const problem = ".codicon-error, .codicon-warning";
const record = path.join(folder, "..", "ran");
const ran = () => (existsSync(record) ? readFileSync(record, "utf8") : "");

void play({
  async "the marks work in Restricted Mode"(code) {
    await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await code.open(source);
    await code.marks(source).first().waitFor();
  },

  async "the quick fix is refused, and nothing has run"(code) {
    await code.clickOn(source, "discount");
    await code.choose(await code.offered("Generate tests for discount"));
    await code.notification("Assay runs nothing in Restricted Mode").waitFor();
    assert.equal(ran(), "");
    assert.ok(!existsSync(path.join(folder, "tests")));
  },

  // This also shows that the record works, and that only trust held the setting back.
  async "once trusted, the folder's program is tried, and one message says what is wrong with it"(code) {
    await code.page.getByRole("button", { name: "Manage Trust" }).click();
    await code.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await code.notification(/cannot start .*tools\/assay: it is some other program. Correct the setting/).waitFor();
    assert.match(ran(), /^tools\/assay$/m);
    assert.equal(await countOnceShown(code.page.locator(".notification-list-item .codicon-error")), 1);
  },

  async "without the setting the bundled server starts, and one message names a missing runtime"(code) {
    await code.command("Notifications: Clear All Notifications");
    writeFileSync(path.join(folder, "assay.toml"), 'runtime = "no-such-python"\n');
    writeFileSync(path.join(folder, ".vscode", "settings.json"), "{}");
    await code.page.locator(".statusbar-item", { hasText: "Gate" }).waitFor();
    await code.open(source);
    await code.command("Assay: Generate Tests for This File");
    await code.notification("no-such-python").waitFor();
    const complaints = code.notification(/assay|python/i).filter({ has: code.page.locator(problem) });
    assert.equal(await countOnceShown(complaints), 1);
  },
});
