// mocha has no option to shuffle. This root hook reorders every suite by SHUFFLE_SEED.
const { createHash } = require("node:crypto");

/** @typedef {{ fullTitle(): string }} Titled */
/** @typedef {Titled & { tests: Titled[], suites: Suite[] }} Suite */

/** @param {Titled} item */
const rank = (item) =>
  createHash("sha256").update(`${process.env.SHUFFLE_SEED}:${item.fullTitle()}`).digest().readUIntBE(0, 6);

/** @param {Suite} suite */
function shuffle(suite) {
  suite.tests.sort((a, b) => rank(a) - rank(b));
  suite.suites.sort((a, b) => rank(a) - rank(b));
  suite.suites.forEach(shuffle);
}

exports.mochaHooks = {
  /** @this {{ test: { parent: Suite } }} */
  beforeAll() {
    shuffle(this.test.parent);
  },
};
