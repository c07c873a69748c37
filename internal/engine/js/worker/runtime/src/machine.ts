// What a module learns of the machine and its user as it loads. Each worker makes up its own answers, so that the
// witnesses disagree on whatever is made from them.
import { randomBytes } from "node:crypto";
import os from "node:os";
import { guard, refuse } from "./effects.ts";
import { isWitness } from "./globals.ts";
import { userHome } from "./made.ts";
import { session } from "./session.ts";

const questions = [
  ..."hostname userInfo networkInterfaces uptime loadavg".split(" "),
  ..."cpus availableParallelism totalmem freemem".split(" "),
];

/** Imitates a machine of another size. It has one core if it can, as code often caps their number. */
function resize(): void {
  const cores = os.availableParallelism() > 1 ? 1 : 64;
  const [core] = os.cpus();
  const memory = os.totalmem() / 2;
  Object.assign(os, { availableParallelism: () => cores, cpus: () => Array(cores).fill(core), totalmem: () => memory });
}

export function disguiseMachine(): void {
  const name = randomBytes(6).toString("hex");
  const id = 1000 + randomBytes(2).readUInt16BE();
  Object.assign(os, {
    homedir: () => userHome,
    hostname: () => `host-${name}`,
    userInfo: () => ({ username: `user-${name}`, uid: id, gid: id, shell: null, homedir: os.homedir() }),
    networkInterfaces: () => ({ [`net-${name}`]: [] }),
  });
  if (isWitness) resize();
  // Libraries size up the machine as they load, which harms nothing.
  for (const question of questions) {
    guard(os, question, () => session.loading || refuse("environment", `os.${question}`, ""));
  }
}
