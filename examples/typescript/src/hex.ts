/** Reads a hexadecimal number, with or without a leading "0x". */
export function parseHex(text: string): number {
  const digits = text.startsWith("0x") ? text.slice(2) : text;
  if (digits === "") {
    throw new RangeError("empty hex string");
  }
  if (!/^[0-9a-f]+$/i.test(digits)) {
    throw new SyntaxError(`not a hex number: ${text}`);
  }
  return Number.parseInt(digits, 16);
}
