// What a module learns of the machine and its user as it loads. Each worker makes up its own answers, so that the
// witnesses disagree on whatever is made from them.
import { randomBytes } from "node:crypto";
import os from "node:os";
import { guard, refuse } from "./effects.ts";
import { userHome } from "./made.ts";
import { session } from "./session.ts";

export function disguiseMachine(): void {
  const name = randomBytes(6).toString("hex");
  const id = 1000 + randomBytes(2).readUInt16BE();
  Object.assign(os, {
    homedir: () => userHome,
    hostname: () => `host-${name}`,
    userInfo: () => ({ username: `user-${name}`, uid: id, gid: id, shell: null, homedir: os.homedir() }),
    networkInterfaces: () => ({ [`net-${name}`]: [] }),
  });
  // Libraries size up the machine as they load, which harms nothing.
  for (const question of "hostname userInfo networkInterfaces cpus totalmem freemem uptime loadavg".split(" ")) {
    guard(os, question, () => session.loading || refuse("environment", `os.${question}`, ""));
  }
}
