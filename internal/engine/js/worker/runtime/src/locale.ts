// Sets the default locale. Node reads LC_ALL only as it starts, and Bun on Linux ignores it.
import { guard } from "./effects.ts";

const formatters =
  "Collator DateTimeFormat DisplayNames DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter";

/** The locale for calls that name none. */
let locale: string | undefined;
let isSupplied = false;

/** Gives a function the locale, at a position among its arguments, for calls that name none. */
function supply(holder: object, name: string, position: number): void {
  guard(holder, name, (args) => {
    const given = args[position];
    const isNamed = Array.isArray(given) ? given.length > 0 : given !== undefined && given !== "default";
    if (!isNamed) args[position] = locale;
  });
}

export function applyLocale(setting: string): void {
  locale = /^[a-z]{2,3}_[A-Z]{2}/.exec(setting)?.[0].replace("_", "-");
  if (isSupplied || locale === undefined || new Intl.NumberFormat().resolvedOptions().locale === locale) return;
  isSupplied = true;
  for (const name of formatters.split(" ")) supply(Intl, name, 0);
  for (const { prototype } of [Array, BigInt, Date, Number, String]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name.startsWith("toLocale")) supply(prototype, name, 0);
    }
  }
  supply(String.prototype, "localeCompare", 1);
}
