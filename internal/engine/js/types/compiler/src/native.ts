// Version 7, which is a program of its own that a client talks to.
import { isAbsolute } from "node:path";
import type { Checker, Compiler, Enums, Installation, Node, Sym, Type } from "./api.ts";
import type { Files } from "./files.ts";

interface Project {
  program: {
    getSourceFile(path: string): Node | undefined;
    getSemanticDiagnostics(path: string): { pos: number; code: number; text: string }[];
  };
  checker: Checker & { resolveName(name: string, meaning: number): Sym | undefined };
}

type Snapshot = (changes: { openProjects: string[] }) => { getProjects(): Project[] };

interface Client {
  parseConfigFile(path: string): { fileNames: string[] };
  /** Version 7.0 has only the second. */
  createSnapshot?: Snapshot;
  updateSnapshot: Snapshot;
  close(): void;
}

interface NativeType extends Type {
  getTypes(): Type[];
  getAliasSymbol(): Sym | undefined;
  getAliasTypeArguments(): Type[];
  getTarget(): { elementFlags: number[] };
  intrinsicName?: string;
}

/** Returns the callbacks through which the program reads. Version 7.0 has no marks, and takes undefined for useOS. */
function callbacks(files: Files, marks?: Record<string, symbol>): object {
  const useOS = marks?.useOS;
  const missing = marks ? undefined : null;
  return {
    // The standard library is inside the program, under names that are no paths.
    readFile: (path: string) => (isAbsolute(path) ? (files.read(path) ?? missing) : useOS),
    fileExists: (path: string) => (isAbsolute(path) ? files.exists(path) : useOS),
    directoryExists: useOS,
    getAccessibleEntries: useOS,
    realpath: useOS,
    stat: useOS,
    writeFile: marks?.noop,
    removeFile: marks?.noop,
  };
}

export async function native(load: (entry: string) => Promise<object>, files: Files): Promise<Installation> {
  const entry = (name: string) => load(name).catch(() => load(`unstable/${name}`));
  const modules = await Promise.all(["ast", "fs", "sync"].map(entry));
  const ts: Enums & { API: new (options: object) => Client; serverFS?: Record<string, symbol> } = Object.assign(
    {},
    ...modules,
  );
  const client = new ts.API({ cwd: process.cwd(), fs: callbacks(files, ts.serverFS) });
  const open = (config: string): Compiler => {
    const changes = { openProjects: [config] };
    const [{ program, checker }] = (client.createSnapshot?.(changes) ?? client.updateSnapshot(changes)).getProjects();
    return {
      enums: ts,
      checker,
      sourceFile: (path) => program.getSourceFile(path),
      parts: (type: NativeType) => type.getTypes(),
      alias: (type: NativeType) => ({
        symbol: type.getAliasSymbol(),
        isGeneric: type.getAliasTypeArguments().length > 0,
      }),
      elementFlags: (type: NativeType) => type.getTarget().elementFlags,
      isUnresolved: (type: NativeType) => type.intrinsicName !== "any",
      declaration: (of) => (Reflect.get(of, "declaration") ?? Reflect.get(of, "declarations")?.[0])?.resolve(),
      parent: (symbol: Sym & { getParent(): Sym | undefined }) => symbol.getParent(),
      globalType: (name) => checker.resolveName(name, ts.SymbolFlags.Type | ts.SymbolFlags.Namespace),
      errors: (path) =>
        program.getSemanticDiagnostics(path).map(({ pos, code, text }) => ({ at: pos, code, message: text })),
      close: () => client.close(),
    };
  };
  return { filesOf: (config) => client.parseConfigFile(config).fileNames, open };
}
