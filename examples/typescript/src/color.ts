import { parseHex } from "./hex.js";

export interface Color {
  red: number;
  green: number;
  blue: number;
}

/** Reads a CSS color such as "#ff8800" or "#f80". */
export function parseColor(text: string): Color | undefined {
  if (!/^#([0-9a-f]{3}|[0-9a-f]{6})$/i.test(text)) {
    return undefined;
  }
  const digits = text.length === 4 ? text.slice(1).replace(/./g, "$&$&") : text.slice(1);
  const value = parseHex(digits);
  return { red: value >> 16, green: (value >> 8) & 255, blue: value & 255 };
}

/** Picks the text color that is easier to read on a background. */
export function textColorOn(background: Color): "black" | "white" {
  const brightness = (299 * background.red + 587 * background.green + 114 * background.blue) / 1000;
  return brightness >= 128 ? "black" : "white";
}
