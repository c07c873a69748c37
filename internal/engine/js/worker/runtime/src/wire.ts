// The JSON forms of internal/engine/plan, and of the two files that Go writes for the worker.

export interface Value {
  k: string;
  t?: string;
  n?: string;
  i?: Value[];
  f?: Field[];
}

export interface Field {
  n: string;
  v: Value;
}

export interface Step {
  call: string;
  recv?: Value;
  args: Value[] | null;
}

export interface Run {
  steps: Step[];
  focus: number;
  mocks?: Field[];
  mutant?: number;
  trace?: boolean;
  machine?: Machine;
}

export interface Machine {
  zone: string;
  locale: string;
  clockShift: number;
}

export interface Thrown {
  value: Value;
  cause: "explicit" | "library" | "fault" | "type";
  line: number;
  site: string;
}

export interface StepResult {
  value?: Value;
  thrown?: Thrown;
  changed?: Field[];
  awaited?: boolean;
}

export interface Compare {
  site: number;
  op: string;
  l: Value;
  r: Value;
}

export interface Effect {
  kind: "read" | "write" | "network" | "process" | "environment" | "state";
  via: string;
  on: string;
}

export interface Outcome {
  status?: string;
  detail?: string;
  steps?: StepResult[];
  hits?: number[];
  around?: number[];
  infected?: number[];
  compares?: Compare[];
  calls?: { label: string; args: Value[] }[];
  used?: string[];
  learned?: boolean;
  offered?: string[];
  effects?: Effect[];
  files?: Field[];
  controls?: Value[];
}

/** What is fixed before the worker starts. */
export interface Config {
  /** The file under test, the project's root, and the outermost folder that it may read, as the worker finds them. */
  file: string;
  root: string;
  workspace: string;
  /** The file under test, as plans and reports name it. */
  origin: Origin;
  /** The files from which it takes classes. */
  classes: Origin[];
  /** The folder of the worker's own files. */
  scratch: string;
  /** This is null unless the project's runner hosts the worker. */
  host: Hosting | null;
  /** This is null unless the run is one of the project's own tests. */
  observing: { record: string; mutants: number[]; seconds: number } | null;
  /** The name under which the file under test lists its variables. */
  ownName: string;
  /** What NODE_ENV is in the printed tests, where no runner sets it. */
  nodeEnv: string;
  bundle: string;
  catalog: string;
  /** The line of each probe in the file under test. Foreign probes have higher numbers. */
  lines: number[];
  probes: number;
  mutants: number;
  /** The printed assertions tell an undefined property from a missing one. */
  strict: boolean;
  /** Members that TypeScript calls private or protected. */
  hidden: string[];
  /** The fields that a test reads from a library's object, by the key under which that holds a symbol. */
  views: Record<string, string[]>;
  /** The refs that a result is encoded as, if it is one of them. */
  sentinels: string[];
  /** The project's set-up stands in for the network. */
  answersRequests: boolean;
  /** The size of the values to encode. See limits.Values. */
  limits: { text: number; depth: number; parts: number; yields: number };
  /** The files that hold the text which the code must find in others, by the paths of those. */
  overlay: Record<string, string>;
  /** The counterparts of those others in a runner's copy, which hold that text themselves. */
  replaced: string[] | null;
  /** The files and folders that git ignores, or null outside a repository. */
  ignored: string[] | null;
  /** The private files and folders whose data has no stand-ins in the overlay. */
  withheld: string[] | null;
  /** Those of them whose code has none either. */
  caches: string[] | null;
  /** The imported functions that a printed test cannot mock. */
  irreplaceable: string[];
  /** A test that loads a fresh copy of the file gets fresh copies of the project's other files too. */
  reloadsAll: boolean;
}

export interface Hosting {
  /** The folder that holds the copy of the project, and the runner's own files. */
  stage: string;
  /** The folder of which the workspace is a copy, and the repository around that. */
  original: string;
  repository: string;
  /** The user's real home, which is no package even if it has a manifest. */
  userHome: string;
  /** The runner does not start unless it can write to the copy. */
  isWritable: boolean;
  /** A module to load before the file under test, or "". */
  first: string;
  /** The text of the project's example of a .env file, or "". */
  example: string;
  /** The tests may set the variables without which the module does not load. */
  maySetVariables: boolean;
  /** The address of a database that is nowhere. */
  database: string;
  /** Parts of the paths of the runner's code that loads modules. */
  loaders: string[];
  /** The variables that belong to this machine or to assay, and not to the project. */
  foreign: string[];
}

/** A file of the project, a package, or with neither the global object. */
export interface Origin {
  file: string;
  package: string;
  commonJS: boolean;
}

/** A path of properties from a module's exports. */
export interface Place extends Origin {
  path: string[];
}

export interface Callable extends Place {
  form: "function" | "property" | "constructor" | "method" | "getter" | "setter";
  name: string;
  params: string[];
  variadic: boolean;
  generator: boolean;
  /** If set, it is the last of these fixtures, and its place is that of the test function which gives them. */
  fixtures: string[] | null;
  entry: Entry | null;
}

/** How a test gets to a door. See catalog.Entry. */
export interface Entry {
  kind: string;
  uses: Record<string, Place>;
  wrappers: Wrapper[] | null;
  requests: Sent[] | null;
  parents: string[] | null;
  role: string;
  script: Script | null;
}

export interface Sent {
  id: string;
  method: string;
  pattern: string;
}

export interface Script {
  app: string;
  helper: string;
  method: string;
  address: string;
  headers: string[] | null;
  client: string;
  flags: Record<string, string> | null;
}

export interface Wrapper {
  use: string;
  needs: string;
  spread: string;
  props: { name: string; new: string; value: Value; watched: Record<string, string> | null }[] | null;
  isHelper: boolean;
  isOption: boolean;
}

/** What plans may name. It grows while workers run. */
export interface Catalog {
  callables: Record<string, Callable>;
  refs: Record<string, Place>;
  /** What the tests will set before they load the module. */
  variables: Record<string, string> | null;
}

// The prefixes of dependencies' IDs. See the package catalog.
export const envPrefix = "env:";
export const loadPrefix = "load:";
export const settingPrefix = "setting:";
export const keptPrefix = "kept:";

export const opaque: Value = { k: "opaque" };

/** Stands for the plan's temporary folder in a result. */
export const tempFolder = "\uE000tmp\uE000";

export type Members = Record<string, unknown>;
export type AnyFunction = (...args: unknown[]) => unknown;

export function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null;
}

export function isModule(exports: unknown): exports is Members {
  return isObject(exports) && (exports.__esModule === true || Reflect.get(exports, Symbol.toStringTag) === "Module");
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === "function";
}
