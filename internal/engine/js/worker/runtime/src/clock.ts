// Every way of reading the time. A plan can stop the clock only where its printed test can.
import { adjust } from "./effects.ts";
import { consult, session } from "./session.ts";
import { elapsed } from "./timers.ts";
import type { AnyFunction } from "./wire.ts";

let shift = Number(process.env.ASSAY_CLOCK_SHIFT ?? 0) * 1000;
const realNow = Date.now;

const shiftedNow = (): number => realNow() + shift + elapsed();

function stoppableNow(): number {
  const fixed = consult("clock");
  return fixed instanceof Date ? fixed.getTime() + elapsed() : shiftedNow();
}

/** Moves the clocks that count from a start, as if the process had run for that much longer. */
function shiftStopwatches(): void {
  const seconds = () => Math.trunc(shift / 1000);
  // An old runner's realm has none.
  const { performance = { timeOrigin: 0 } } = globalThis;
  const { timeOrigin } = performance;
  adjust<number>(performance, "now", (ms) => ms + shift);
  adjust<number>(process, "uptime", (s) => s + seconds());
  adjust<number>(Reflect.get(globalThis, "Bun"), "nanoseconds", (ns) => ns + shift * 1e6);
  Object.defineProperty(performance, "timeOrigin", { get: () => timeOrigin + shift, configurable: true });
  const real = process.hrtime;
  adjust<bigint>(real, "bigint", (ns) => ns + BigInt(seconds()) * 1_000_000_000n);
  const hrtime = (since?: [number, number]): [number, number] => {
    if (since) return real([since[0] - seconds(), since[1]]);
    const [s, ns] = real();
    return [s + seconds(), ns];
  };
  process.hrtime = Object.assign(hrtime, { bigint: real.bigint });
}

/** A formatter that is given no date asks the system, and not Date. */
function shiftFormatters(): void {
  const { prototype } = Intl.DateTimeFormat;
  const format = Object.getOwnPropertyDescriptor(prototype, "format")?.get as () => AnyFunction;
  const { formatToParts } = prototype;
  Object.defineProperty(prototype, "format", {
    get(this: Intl.DateTimeFormat) {
      const bound = format.call(this);
      return (date: unknown = shiftedNow()) => bound(date);
    },
  });
  prototype.formatToParts = function (this: Intl.DateTimeFormat, date = shiftedNow()) {
    return formatToParts.call(this, date);
  };
}

interface Temporal {
  Instant: { fromEpochMilliseconds(ms: number): { toZonedDateTimeISO(zone: unknown): Record<string, AnyFunction> } };
  Now: { timeZoneId(): string };
}

function shiftTemporal({ Instant, Now }: Temporal): void {
  const instant = () => Instant.fromEpochMilliseconds(shiftedNow());
  const zoned = (zone: unknown = Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone: unknown) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone: unknown) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone: unknown) => zoned(zone).toPlainTime(),
  });
}

/** A Date.now that a module keeps as it loads is out of reach of a test's fake clock. */
export function setClockPhase(loading: boolean): void {
  Date.now = loading ? shiftedNow : stoppableNow;
}

/** Only a worker that started with a shift can be given another. */
export function shiftClock(seconds: number): void {
  shift = seconds * 1000;
}

export function replaceClock(): void {
  const now = () => (session.loading ? shiftedNow() : stoppableNow());
  globalThis.Date = new Proxy(Date, {
    apply: (real) => new real(now()).toString(),
    construct: (real, args, newTarget) => Reflect.construct(real, args.length > 0 ? args : [now()], newTarget),
  });
  Date.prototype.constructor = Date;
  if (shift === 0) return;
  shiftStopwatches();
  shiftFormatters();
  const temporal: Temporal | undefined = Reflect.get(globalThis, "Temporal");
  if (temporal) shiftTemporal(temporal);
}
