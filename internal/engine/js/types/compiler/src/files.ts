// The files as the compiler may see them: with unsaved text and decoys, and without what is private.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, isAbsolute, relative, resolve } from "node:path";
import { isInPackage } from "../../../worker/script/src/packages.ts";
import type { Request } from "./wire.ts";

type View = Pick<Request, "root" | "userHome" | "overlay" | "decoys" | "withheld" | "caches">;

function isWithin(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return rest.split(/[\\/]/)[0] !== ".." && !isAbsolute(rest);
}

export function isInstalled(path: string): boolean {
  return !isAbsolute(path) || /[\\/]node_modules[\\/]/.test(path);
}

export class Files {
  private readonly added: Map<string, string>;
  /** What the compiler has read, apart from decoys and from those. */
  private readonly publicTexts: string[] = [];
  private readonly decoyTexts: string[] = [];

  constructor(private readonly request: View) {
    this.added = new Map(Object.entries(request.overlay));
  }

  add(path: string, text: string): void {
    this.added.set(path, text);
  }

  private isWithheld(path: string): boolean {
    const { root, caches, withheld } = this.request;
    const isCode = /\.[cm]?[jt]sx?$/.test(path) || basename(path) === "package.json";
    if ((isCode ? caches : withheld).some((folder) => isWithin(folder, path))) return true;
    return !isInstalled(path) && !isWithin(root, path) && !isInPackage(path, this.request.userHome);
  }

  readonly exists = (name: string): boolean => {
    const path = resolve(name);
    if (this.added.has(path)) return true;
    return existsSync(path) && statSync(path).isFile() && !this.isWithheld(path);
  };

  readonly read = (name: string): string | undefined => {
    const path = resolve(name);
    if (!this.exists(path)) return undefined;
    const text = (this.added.get(path) ?? readFileSync(path, "utf8")).replace(/^\uFEFF/, "");
    (this.request.decoys.includes(path) ? this.decoyTexts : this.publicTexts).push(text);
    return text;
  };

  /** Reports whether some text can only have come from a private file. */
  isPrivate(text: string): boolean {
    const holds = (whole: string) => whole.includes(text);
    return this.decoyTexts.some(holds) && !this.publicTexts.some(holds);
  }
}
