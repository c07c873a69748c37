// The variables that the code sees. None comes from the user's own environment.
import { isCalledByProject } from "./callers.ts";
import { userHome } from "./made.ts";
import { consult, session } from "./session.ts";
import { type Config, envPrefix, loadPrefix } from "./wire.ts";

type Variables = Record<string, string | undefined>;

/** The value of every variable that the project asks for, on a machine where it is in use. */
export const configured = process.env.ASSAY_CONFIGURED;

/** What the first load left set, from a .env file for example. */
const usual: Variables = Object.create(null);
/** What the latest load began with, and set. */
let loaded = usual;

/** Sets or unsets variables for the next load, and for the plans that use its modules. */
export function pinVariables(pins: Variables): void {
  loaded = Object.assign(Object.create(null), usual, pins);
}

const supplied: Variables = Object.create(null);

/** Sets variables for every load from now on, and reports whether that changes any. */
export function supply(variables: Variables): boolean {
  const changes = Object.entries(variables).some(([name, value]) => supplied[name] !== value);
  Object.assign(supplied, variables);
  if (changes) Object.assign(usual, variables);
  return changes;
}

/** The variables that the project asked for as it loaded, and that nothing had set. */
export const missed = new Set<string>();

/** A runner sees the real variables until the worker's test begins. */
let isHidden = false;

const onTerminal: Variables = { FORCE_COLOR: "1", NO_COLOR: undefined };

export function hideEnvironment(): void {
  isHidden = true;
}

export function replaceEnvironment(config: Config): void {
  const real: Variables = { ...process.env };
  if (config.host === null) hideEnvironment();
  if (config.nodeEnv) usual.NODE_ENV = config.nodeEnv;
  // What the test command, the runner and its set-up have set is there for the printed tests too.
  for (const name of config.host === null ? [] : Object.keys(real)) {
    if (!config.host?.foreign.includes(name) && !name.startsWith("ASSAY_")) usual[name] = real[name];
  }
  // The runtime itself reads these, and a result that holds one of their folders is never encoded.
  const { TMPDIR, TZ } = process.env;
  const forRuntime: Variables = { HOME: userHome, TMPDIR, TZ };
  const readByProject = new Map<string, boolean>();

  const isProjectRead = (name: string): boolean => {
    if (!readByProject.has(name)) readByProject.set(name, isCalledByProject(config));
    return readByProject.get(name) === true;
  };

  const readAtLoad = (name: string): string | undefined => {
    if (name in loaded) return loaded[name];
    if (name in forRuntime) return forRuntime[name];
    if (isCalledByProject(config)) {
      missed.add(name);
      return configured;
    }
    // A witness stands for a terminal, on which a package colours what it would leave plain here.
    if (configured !== undefined && name in onTerminal) return onTerminal[name];
    return isHidden ? undefined : real[name];
  };

  const read = (name: string | symbol): unknown => {
    if (typeof name === "symbol" || name in Object.prototype) return Reflect.get(Object.prototype, name);
    if (session.loading) return readAtLoad(name);
    if (session.variables.has(name)) return session.variables.get(name);
    if (!isProjectRead(name)) {
      session.offer();
      return loaded[name] ?? forRuntime[name];
    }
    const isPinned = session.mocks.has(loadPrefix + name) && !session.mocks.has(envPrefix + name);
    const id = (isPinned ? loadPrefix : envPrefix) + name;
    const value = consult(id);
    return session.mocks.has(id) ? (value ?? undefined) : loaded[name];
  };

  const write = (name: string | symbol, value: string | undefined): boolean => {
    if (session.loading) {
      loaded[String(name)] = value;
    } else {
      // A test that sets the variable first also puts it back.
      consult(envPrefix + String(name));
      session.variables.set(String(name), value);
    }
    return true;
  };

  process.env = new Proxy<NodeJS.ProcessEnv>(
    {},
    {
      get: (_, name) => read(name),
      has: (_, name) => read(name) !== undefined,
      getOwnPropertyDescriptor: (_, name) => {
        const value = read(name);
        return typeof value === "string" ? { value, configurable: true, enumerable: true, writable: true } : undefined;
      },
      set: (_, name, value) => write(name, String(value)),
      defineProperty: (_, name, { value }) => write(name, String(value)),
      deleteProperty: (_, name) => write(name, undefined),
      ownKeys: () => {
        if (session.loading) return Object.keys(isHidden ? loaded : { ...real, ...loaded });
        // A test would see the whole of its user's environment here.
        session.effects.push({ kind: "environment", via: "process.env", on: "every variable" });
        return [];
      },
    },
  );
}
