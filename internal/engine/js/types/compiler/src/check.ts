// Prints the type errors in some files. Its arguments are a JSON list of configs, nearest first, and then the files.
// It runs in a copy of the project that has nothing private.
import { parse, resolve } from "node:path";
import { Files } from "./files.ts";
import { installation } from "./installation.ts";

/** These say that a file lies outside the config's own, as those of a referenced project do until it is built. */
const aboutLayout = [6059, 6305, 6307];

async function main(): Promise<void> {
  const [configs, ...names] = process.argv.slice(2);
  const paths = names.map((name) => resolve(name));
  const { root } = parse(paths[0]);
  const files = new Files({ root, userHome: "", overlay: {}, decoys: [], withheld: [], caches: [] });
  const installed = await installation(paths[0], files);
  for (const config of JSON.parse(configs) as string[]) {
    const listed = installed.filesOf(config).map((path) => resolve(path));
    const governed = paths.filter((path) => listed.includes(path));
    if (governed.length === 0) continue;
    // All of the config's files are read, as any of them may declare a global or extend a matcher.
    const compiler = installed.open(config);
    for (const path of governed) {
      for (const { at, code, message } of compiler.errors(path)) {
        const line = (files.read(path) ?? "").slice(0, at).split("\n").length;
        if (!aboutLayout.includes(code)) console.log(`${path}:${line}: TS${code} ${message.split("\n")[0]}`);
      }
    }
    compiler.close();
    return;
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(2);
});
