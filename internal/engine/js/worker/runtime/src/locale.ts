// Makes LC_ALL the default locale where the runtime ignores it, as Bun does on Linux but not on other systems.
import { guard } from "./effects.ts";

const formatters =
  "Collator DateTimeFormat DisplayNames DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter";

/** Gives a function a locale, at a position among its arguments, for calls that name none. */
function supply(holder: object, name: string, position: number, locale: string): void {
  guard(holder, name, (args) => {
    const given = args[position];
    const isNamed = Array.isArray(given) ? given.length > 0 : given !== undefined && given !== "default";
    if (!isNamed) args[position] = locale;
  });
}

export function applyLocale(): void {
  const locale = /^[a-z]{2,3}_[A-Z]{2}/.exec(process.env.LC_ALL ?? "")?.[0].replace("_", "-");
  if (locale === undefined || new Intl.NumberFormat().resolvedOptions().locale === locale) return;
  for (const name of formatters.split(" ")) supply(Intl, name, 0, locale);
  for (const { prototype } of [Array, BigInt, Date, Number, String]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name.startsWith("toLocale")) supply(prototype, name, 0, locale);
    }
  }
  supply(String.prototype, "localeCompare", 1, locale);
}
