// The entry point of a worker that has a process to itself, and loads a bundle.
import fs from "node:fs";
import { BundleLoader } from "./bundled.ts";
import { Host } from "./host.ts";
import { prepare, serve } from "./serve.ts";
import type { Config } from "./wire.ts";

const config: Config = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
process.chdir(config.root);
process.argv.length = 2;
const host = new Host(config.probes, config.mutants, config.lines.length);
prepare(config);
void serve(config, host, new BundleLoader(config, host));
