// Versions 5 and 6, which are libraries.
import type { Checker, Compiler, Enums, Installation, Node, Sym, Type } from "./api.ts";
import type { Files } from "./files.ts";

interface Config {
  fileNames: string[];
  options: object;
}

interface Program {
  getSourceFile(path: string): Node | undefined;
  getSemanticDiagnostics(
    file?: Node,
  ): { start?: number; code: number; messageText: string | { messageText: string } }[];
  getTypeChecker(): Checker & { resolveName(name: string, at: undefined, meaning: number, local: false): Sym };
}

export interface Library extends Enums {
  version: string;
  sys: object;
  JSDocParsingMode?: { ParseNone: number };
  getParsedCommandLineOfConfigFile(path: string, overrides: object, host: object): Config | undefined;
  createCompilerHost(options: object): object;
  createProgram(roots: string[], options: object, host: object): Program;
}

interface ClassicType extends Type {
  types?: Type[];
  aliasSymbol?: Sym;
  aliasTypeArguments?: Type[];
  target?: { elementFlags: number[] };
  intrinsicName?: string;
}

export function classic(ts: Library, files: Files): Installation {
  const disk = { readFile: files.read, fileExists: files.exists };
  const parse = (path: string): Config => {
    const host = { ...ts.sys, ...disk, onUnRecoverableConfigFileDiagnostic() {} };
    return ts.getParsedCommandLineOfConfigFile(path, {}, host) ?? { fileNames: [], options: {} };
  };
  const open = (config: string): Compiler => {
    const { fileNames, options } = parse(config);
    // Comments are most of the standard library's text.
    const comments = { jsDocParsingMode: ts.JSDocParsingMode?.ParseNone };
    const program = ts.createProgram(fileNames, options, Object.assign(ts.createCompilerHost(options), disk, comments));
    const checker = program.getTypeChecker();
    return {
      enums: ts,
      checker,
      sourceFile: (path) => program.getSourceFile(path),
      parts: (type: ClassicType) => type.types ?? [],
      alias: (type: ClassicType) => ({ symbol: type.aliasSymbol, isGeneric: !!type.aliasTypeArguments?.length }),
      elementFlags: (type: ClassicType) => type.target?.elementFlags ?? [],
      isUnresolved: (type: ClassicType) => type.intrinsicName !== "any",
      declaration: (of) => Reflect.get(of, "declaration") ?? Reflect.get(of, "declarations")?.[0],
      parent: (symbol) => Reflect.get(symbol, "parent"),
      globalType: (name) => checker.resolveName(name, undefined, ts.SymbolFlags.Type | ts.SymbolFlags.Namespace, false),
      errors: (path) =>
        program.getSemanticDiagnostics(program.getSourceFile(path)).map(({ start = 0, code, messageText: text }) => ({
          at: start,
          code,
          message: typeof text === "string" ? text : text.messageText,
        })),
      close() {},
    };
  };
  return { filesOf: (config) => parse(config).fileNames, open };
}
