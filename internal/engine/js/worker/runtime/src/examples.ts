// A module may refuse to load without variables that no runner sets. A test written by hand would set them first, and
// would take their values from the project's example of a .env file.
import util from "node:util";
import { missed, supply } from "./environment.ts";

type Variables = Record<string, string>;

/** Each round may bring out the complaint of one more module. */
const mostRounds = 8;

/** A longer list would bury the tests, and is no longer what anybody would write. */
const mostUnnamed = 12;

/** Where the project has no example, an address can be made up. Its host is one that no name server knows. */
const isAddress = /_UR[LI]$/;
const isDatabase = /^(DATABASE|DB)_/;

const familyOf = (name: string): string => name.replace(/_.*/, "_");

/** Picks the variables that an error names, else those that were asked for, else their kin, and else all of a few. */
function wanted(example: Variables, error: unknown): string[] {
  const names = Object.keys(example);
  const words = new Set(String(error).split(/\W+/));
  const families = new Set([...words].map(familyOf));
  const choices = [
    names.filter((name) => words.has(name)),
    names.filter((name) => missed.has(name)),
    names.filter((name) => families.has(familyOf(name))),
    names.length <= mostUnnamed ? names : [],
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** Loads, with as few of an example's variables as it takes. If that is not enough, it throws the error that is left. */
export async function loadWithExample<T>(
  { example: text, database }: { example: string; database: string },
  load: () => Promise<T>,
): Promise<[T, Variables]> {
  const example = { ...util.parseEnv?.(text) } as Variables;
  const supplied: Variables = {};
  const errors: unknown[] = [];
  while (errors.length < mostRounds) {
    try {
      return [await load(), supplied];
    } catch (error) {
      errors.push(error);
    }
    for (const name of text === "" ? missed : [])
      if (isAddress.test(name)) example[name] = isDatabase.test(name) ? database : "https://example.test";
    for (const name of Object.keys(example)) if (process.env[name] !== undefined) delete example[name];
    const names = wanted(example, errors.at(-1));
    if (names.length === 0) break;
    for (const name of names) supplied[name] = example[name];
    supply(supplied);
  }
  throw errors.at(-1);
}
