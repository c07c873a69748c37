// The folder's own programs each add their name to ../ran when they are run.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { folder, play } from "./workbench";

const source = "pricing.py";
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
    assert.equal(await code.page.locator(".notification-list-item .codicon-error").count(), 1);
  },
});
