import assert from "node:assert/strict";
import { afterEach, describe, mock, test } from "node:test";
import { load, scale } from "../src/sample.js";

/** Compares only the parts that expected has. An undefined matches anything. */
function assertMatches(actual: unknown, expected: unknown): void {
  if (Array.isArray(expected)) {
    assert.equal(Object(actual).length, expected.length);
  } else if (expected?.constructor !== Object) {
    if (expected !== undefined) assert.deepEqual(actual, expected);
    return;
  }
  for (const [key, part] of Object.entries(Object(expected))) {
    assertMatches(Object(actual)[key], part);
  }
}

const cleanups: (() => void)[] = [];

afterEach(() => {
  for (const cleanup of cleanups.splice(0).reverse()) cleanup();
});

/** Sets or unsets an environment variable for one test. */
function setEnv(name: string, value: string | undefined): void {
  const assign = (to: string | undefined) => {
    if (to === undefined) delete process.env[name];
    else process.env[name] = to;
  };
  const original = process.env[name];
  cleanups.push(() => assign(original));
  assign(value);
}

/** Lists the arguments of each call to a mock. */
function callsTo(fake: { mock: { calls: { arguments: unknown }[] } }) {
  return fake.mock.calls.map((call) => call.arguments);
}

afterEach(() => {
  mock.timers.reset();
});

describe("scale", () => {
  for (const [name, n, expected] of [
    ["returns 2 for 1", 1, 2],
    ["returns 0 when n is zero", 0, 0],
    ["returns 1.5 for 0.75", 0.75, 1.5],
  ] as const) {
    test(name, () => {
      assert.equal(scale(n), expected);
    });
  }

  test("returns 100% of $n when n is large", () => {
    assertMatches(scale(900), {
      steps: [
        0, 37, 74, 111, 148, 185, 222, 259, 296, 333, 370, 407, 444, 481, 518,
        555, 592, 629, 666, 703, 740, 777, 814, 851, 888, 925, 962, 999, 1036,
        1073,
      ],
      label: 'it\'s "big"',
    });
  });

  test("throws when n is negative", () => {
    assert.throws(() => scale(-1), new RangeError("n is negative"));
  });
});

describe("load", () => {
  test("calls done when fetch fails", async (t) => {
    const fetchMock = t.mock.method(globalThis, "fetch", () =>
      Promise.reject(new TypeError("fetch failed")),
    );
    setEnv("API_KEY", "test-key");
    mock.timers.enable({
      apis: ["Date"],
      now: new Date("2024-03-15T10:30:00Z"),
    });
    const done = t.mock.fn(() => {});
    await load("/a", done);
    assert.deepEqual(callsTo(done), [[""]]);
    assert.deepEqual(callsTo(fetchMock), [["https://example.test/a"]]);
  });
});
