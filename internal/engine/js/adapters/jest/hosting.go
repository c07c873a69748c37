package jest

import (
	"regexp"

	"assay/internal/engine/js/adapters/framework"
)

// jest forgets packages too, and they take seconds to load again. So each stays on as its own mock, unless it has one.
// Before version 27 it sets a test's timer after it has called the test. The worker waits for that, or it would take the timer for the code's.
const test = `(globalThis.test ?? require("@jest/globals").test)("assay", async () => {
  await null;
  const state = globalThis[Object.getOwnPropertySymbols(globalThis).find((key) => key.description === "JEST_STATE_SYMBOL")];
  const hooks = (kind) => (state?.rootDescribeBlock.hooks ?? []).filter((hook) => hook.type === kind && hook.fn.length === 0 && !hook.asyncError?.stack?.includes("jestAdapter")).map((hook) => hook.fn);
  if (typeof require !== "function") {
    const { jest: runner } = await import("@jest/globals");
    return $assay.serve({ import: (specifier) => import(specifier), forget: () => runner.resetModules(), hooks });
  }
  const runner = require("@jest/globals").jest;
  const forget = () => {
    const files = Object.keys(require.cache).filter((file) => file.includes("/node_modules/"));
    const kept = files.map((file) => [file, require.cache[file].exports]).filter(([file, exports]) => require(file) === exports);
    runner.resetModules();
    for (const [file, exports] of kept) runner.doMock(file, () => exports);
  };
  return $assay.serve({ require, forget, hooks });
}, ` + framework.NoTimeLimit + `);`

var inert = framework.Inert{
	Module: "jest",
	Options: regexp.MustCompile(`^(--)?(testMatch|testRegex|testPathIgnorePatterns|roots|rootDir|moduleFileExtensions|moduleDirectories|collectCoverage\w*|coverage\w*|` +
		`reporters|verbose|silent|ci|runInBand|maxWorkers|passWithNoTests|testTimeout|clearMocks|resetMocks|restoreMocks|injectGlobals)\b|` +
		`^preset=ts-jest$|^testEnvironment=node$|^transform(=|\..*=ts-jest)$`),
	Absent: regexp.MustCompile(`^(__mocks__$|\.babelrc|babel\.config\.)`),
}

func (a adapter) Hosting() framework.Hosting {
	return framework.Hosting{
		Test: test, ChecksTypes: true, IsPlain: inert.Covers(a.project, a.command),
		Documents: []framework.Document{{Package: "jest-environment-jsdom", Directive: "/** @jest-environment jsdom */"}},
		Loaders:   []string{"/node_modules/jest-runtime/", "/node_modules/jest-resolve/", "/node_modules/@jest/transform/"},
	}
}
