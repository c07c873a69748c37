import { scalar } from "./encode.ts";
import { type Compare, isObject, opaque, type Value } from "./wire.ts";

const maxPerSite = 4;
const maxCompares = 256;
const maxTriesPerSite = 24;
const maxMembers = 64;

function operand(value: unknown): Value {
  if (value instanceof RegExp) return { k: "regex", t: value.source, n: value.flags.replace(/[^ims]/g, "") };
  if (!isObject(value) || value instanceof Date) return scalar(value) ?? opaque;
  let members: unknown[];
  if (Array.isArray(value)) members = value;
  else if (value instanceof Set || value instanceof Map) members = value.size > maxMembers * 8 ? [] : [...value.keys()];
  else if (ArrayBuffer.isView(value)) return opaque;
  else members = Object.keys(value);
  return { k: "list", i: members.slice(0, maxMembers).map((member) => scalar(member) ?? opaque) };
}

/** Collects the comparisons of one plan. */
export class Trace {
  readonly compares: Compare[] = [];
  private readonly sites = new Map<number, { tries: number; seen: [unknown, unknown][] }>();

  readonly compare = (site: number, op: string, left: unknown, right: unknown): void => {
    let state = this.sites.get(site);
    if (!state) {
      state = { tries: 0, seen: [] };
      this.sites.set(site, state);
    }
    if (++state.tries > maxTriesPerSite || state.seen.length >= maxPerSite || this.compares.length >= maxCompares)
      return;
    if (state.seen.some(([l, r]) => Object.is(l, left) && Object.is(r, right))) return;
    state.seen.push([left, right]);
    const whole = (value: unknown) =>
      op === "in" || Array.isArray(value) ? operand(value) : (scalar(value) ?? opaque);
    this.compares.push({ site, op, l: whole(left), r: op === "match" ? operand(right) : whole(right) });
  };

  readonly call = (site: number, name: string, receiver: unknown, [first, second]: unknown[]): void => {
    if (receiver instanceof RegExp) this.compare(site, "match", first, receiver);
    else if (first instanceof RegExp) this.compare(site, "match", receiver, first);
    else if (name === "startsWith") this.compare(site, "prefix", receiver, first);
    else if (name === "endsWith") this.compare(site, "suffix", receiver, first);
    else if (name === "hasOwn") this.compare(site, "in", second, first);
    else if (name === "hasOwnProperty" || isCollection(receiver)) this.compare(site, "in", first, receiver);
  };
}

function isCollection(value: unknown): boolean {
  return typeof value === "string" || Array.isArray(value) || value instanceof Set || value instanceof Map;
}
