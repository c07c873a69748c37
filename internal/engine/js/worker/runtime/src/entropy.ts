// Makes the random values of crypto repeat from one search to the next, as they may become other functions' inputs.
// They still differ between worlds, and between runs of one plan, so that no test asserts them.
import crypto from "node:crypto";
import { adjust } from "./effects.ts";
import type { Run } from "./wire.ts";

/** Each world has a time zone of its own. */
const world = process.env.TZ;
const { createCipheriv, createHash } = crypto;
const { stringify } = JSON;

/** How often each run that draws random values has been made. */
const repeats = new Map<string, number>();
let current: Run | undefined;
let stream: { update(zeros: Uint8Array): Buffer } | undefined;

export function beginEntropy(run: Run): void {
  current = run;
  stream = undefined;
}

function draw(size: number): Buffer {
  if (stream === undefined) {
    const seed = createHash("sha256")
      .update(stringify([world, current]))
      .digest("hex");
    const repeat = repeats.get(seed) ?? 0;
    repeats.set(seed, repeat + 1);
    stream = createCipheriv("aes-256-ctr", createHash("sha256").update(`${seed} ${repeat}`).digest(), Buffer.alloc(16));
  }
  return stream.update(Buffer.alloc(size));
}

function refill(view: unknown): unknown {
  if (ArrayBuffer.isView(view))
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(draw(view.byteLength));
  return view;
}

function uuid(): string {
  const bytes = draw(16);
  // These bits say that it is of version 4.
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function integer(_: unknown, args: unknown[]): number {
  const [min, max] = (args[1] === undefined ? [0, args[0]] : args) as number[];
  return min + (draw(6).readUIntBE(0, 6) % (max - min));
}

/** The real functions go first, to check the arguments. */
export function replaceEntropy(): void {
  adjust(crypto.webcrypto, "randomUUID", uuid);
  adjust(crypto.webcrypto, "getRandomValues", refill);
  adjust(crypto, "randomUUID", uuid);
  adjust(crypto, "randomBytes", refill);
  adjust(crypto, "randomInt", integer);
  // With an offset, the rest of the buffer must be kept.
  adjust(crypto, "randomFillSync", (view, args) => (args.length === 1 ? refill(view) : view));
}
