import fs from "node:fs";
import { dirname, join } from "node:path";

// This is taken before any guard is put on.
const { existsSync } = fs;

/** Reports whether a file belongs to a package, which may be linked from anywhere. The user's home is none. */
export function isInPackage(path: string, userHome: string): boolean {
  const folder = dirname(path);
  if (folder === path || folder === userHome) return false;
  return existsSync(join(folder, "package.json")) || isInPackage(folder, userHome);
}
