import assert from "node:assert/strict";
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

/** Replaces a property for one test. */
function replace<T>(holder: object, key: string, value: T): T {
  const original = Reflect.get(holder, key);
  cleanups.push(() => Reflect.set(holder, key, original));
  Reflect.set(holder, key, value);
  return value;
}

/** Wraps a function so that it records the arguments of each call. */
function spy<T>(reply: (...args: unknown[]) => T) {
  const calls: unknown[][] = [];
  function record(this: unknown, ...args: unknown[]) {
    calls.push(args);
    return reply.apply(this, args);
  }
  return Object.assign(record, { calls });
}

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

/** Stops the clock for one test. */
function setSystemTime(time: Date): void {
  replace(Date, "now", () => time.getTime());
  const construct = (real: DateConstructor, args: unknown[]) =>
    Reflect.construct(real, args.length > 0 ? args : [time]);
  const apply = () => time.toString();
  replace(globalThis, "Date", new Proxy(Date, { construct, apply }));
}

describe("scale", () => {
  for (const [name, n, expected] of [
    ["returns 2 for 1", 1, 2],
    ["returns 0 when n is zero", 0, 0],
    ["returns 1.5 for 0.75", 0.75, 1.5],
  ] as const) {
    it(name, () => {
      assert.equal(scale(n), expected);
    });
  }

  it("returns 100% of $n when n is large", () => {
    assertMatches(scale(900), {
      steps: [
        0, 37, 74, 111, 148, 185, 222, 259, 296, 333, 370, 407, 444, 481, 518,
        555, 592, 629, 666, 703, 740, 777, 814, 851, 888, 925, 962, 999, 1036,
        1073,
      ],
      label: 'it\'s "big"',
    });
  });

  it("throws when n is negative", () => {
    assert.throws(() => scale(-1), new RangeError("n is negative"));
  });
});

describe("load", () => {
  it("calls done when fetch fails", async () => {
    const fetchMock = replace(
      globalThis,
      "fetch",
      spy(() => Promise.reject(new TypeError("fetch failed"))),
    );
    setEnv("API_KEY", "test-key");
    setSystemTime(new Date("2024-03-15T10:30:00Z"));
    const done = spy(() => {});
    await load("/a", done);
    assert.deepEqual(done.calls, [[""]]);
    assert.deepEqual(fetchMock.calls, [["https://example.test/a"]]);
  });
});
