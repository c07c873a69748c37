import {
  afterEach,
  describe,
  expect,
  mock,
  setSystemTime,
  spyOn,
  test,
} from "bun:test";
import { load, scale } from "./sample.js";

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

afterEach(() => {
  mock.restore();
  setSystemTime();
});

describe("scale", () => {
  test("returns 2 for 1", () => {
    expect(scale(1)).toBe(2);
  });

  test("returns 0 when n is zero", () => {
    expect(scale(0)).toBe(0);
  });

  test("returns 1.5 for 0.75", () => {
    expect(scale(0.75)).toBe(1.5);
  });

  test("returns 100% of $n when n is large", () => {
    expect(scale(900)).toEqual({
      id: expect.anything(),
      steps: [
        0, 37, 74, 111, 148, 185, 222, 259, 296, 333, 370, 407, 444, 481, 518,
        555, 592, 629, 666, 703, 740, 777, 814, 851, 888, 925, 962, 999, 1036,
        1073,
      ],
      label: 'it\'s "big"',
    });
  });

  test("throws when n is negative", () => {
    expect(() => scale(-1)).toThrow(new RangeError("n is negative"));
  });
});

describe("load", () => {
  test("calls done when fetch fails", async () => {
    const fetchMock = spyOn(globalThis, "fetch").mockRejectedValue(
      new TypeError("fetch failed"),
    );
    setEnv("API_KEY", "test-key");
    setSystemTime(new Date("2024-03-15T10:30:00Z"));
    const done = mock();
    await load("/a", done);
    expect(done).toHaveBeenCalledTimes(1);
    expect(done).toHaveBeenCalledWith("");
    expect(fetchMock).toHaveBeenCalledTimes(1);
    expect(fetchMock).toHaveBeenCalledWith("https://example.test/a");
  });
});
