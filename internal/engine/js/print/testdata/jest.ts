import { load, scale } from "./sample";

afterEach(() => {
  jest.restoreAllMocks();
  jest.useRealTimers();
});

describe("scale", () => {
  test.each([
    ["returns 2 for 1", 1, 2],
    ["returns 0 when n is zero", 0, 0],
    ["returns 1.5 for 0.75", 0.75, 1.5],
  ])("%s", (_name, n, expected) => {
    expect(scale(n)).toBe(expected);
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
    const fetchMock = jest
      .spyOn(globalThis, "fetch")
      .mockRejectedValue(new TypeError("fetch failed"));
    jest.replaceProperty(process, "env", {
      ...process.env,
      API_KEY: "test-key",
    });
    jest.useFakeTimers({ now: new Date("2024-03-15T10:30:00Z") });
    const done = jest.fn();
    await load("/a", done);
    expect(done).toHaveBeenCalledTimes(1);
    expect(done).toHaveBeenCalledWith("");
    expect(fetchMock).toHaveBeenCalledTimes(1);
    expect(fetchMock).toHaveBeenCalledWith("https://example.test/a");
  });
});
