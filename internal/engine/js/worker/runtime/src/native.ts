// Sees what native code does to the project's files, past every guard. That takes a runner which needs a copy that it
// can write to: in any other copy the system refuses the write.
import fs from "node:fs";
import { join } from "node:path";
import { original } from "./bridge.ts";
import { isBeneath } from "./callers.ts";
import type { Config, Effect } from "./wire.ts";

// These are taken before the guards are put on.
const [readdirSync, readlinkSync] = [original(fs, "readdirSync"), original(fs, "readlinkSync")];
const [statSync, unlinkSync] = [original(fs, "statSync"), original(fs, "unlinkSync")];

/** No store has such a name, and to look at each of these after every plan would be slow. */
const code = /\.([cm]?[jt]sx?|map|md|s?css|svg|png)$/;

const timeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

export class NativeWrites {
  private folders = new Map<string, number | undefined>();
  private files = new Map<string, number | undefined>();
  /** What the runner's set-up has opened or written is meant for tests, and other workers write it too. */
  private readonly forTests: Set<string>;

  constructor(private readonly config: Config) {
    if (config.host?.isWritable) this.survey(config.workspace);
    const copied = timeOf(join(config.scratch, "config.json")) ?? 0;
    const written = [...this.files].filter(([, time = 0]) => time > copied).map(([path]) => path);
    this.forTests = new Set([...this.open(), ...written]);
  }

  /** Lists the files that are open, and those that have changed since it was last asked. */
  effects(): Effect[] {
    const paths = new Set([...this.open(), ...this.changed()]);
    return [...paths].filter((path) => !this.isForTests(path)).map((on) => ({ kind: "write", via: "native code", on }));
  }

  /** A database keeps files beside itself, such as app.db-journal. */
  private isForTests(path: string): boolean {
    return this.forTests.has(path) || this.forTests.has(path.replace(/-\w+$/, ""));
  }

  private survey(folder: string): void {
    this.folders.set(folder, timeOf(folder));
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && entry.name !== "node_modules") this.survey(path);
      if (entry.isFile() && !code.test(path)) this.files.set(path, timeOf(path));
    }
  }

  private changed(): string[] {
    const before = this.files;
    if ([...this.folders, ...before].every(([path, time]) => timeOf(path) === time)) return [];
    [this.folders, this.files] = [new Map(), new Map()];
    this.survey(this.config.workspace);
    const created = [...this.files.keys()].filter((path) => !before.has(path) && !this.isForTests(path));
    // Code that creates only what is missing must do so in the next plan too.
    for (const path of created) if (this.files.delete(path) && timeOf(path)) unlinkSync(path);
    return [...created, ...[...before.keys()].filter((path) => before.get(path) !== this.files.get(path))];
  }

  private open(): string[] {
    if (!this.config.host?.isWritable || process.platform !== "linux") return [];
    const open: string[] = [];
    for (const descriptor of readdirSync("/proc/self/fd")) {
      try {
        open.push(readlinkSync(`/proc/self/fd/${descriptor}`));
      } catch {
        // It was the listing's own.
      }
    }
    return open.filter((path) => isBeneath(path, this.config.workspace) && !path.includes("/node_modules/"));
  }
}
