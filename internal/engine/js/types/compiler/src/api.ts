// The part of the compiler's API that is used here. Versions 5 and 6 run in this process and version 7 is a native
// program, but their objects are alike. What differs is behind the methods of Compiler.

export interface Node {
  kind: number;
  pos: number;
  end: number;
  text?: string;
  name?: Node;
  propertyName?: Node;
  parameters?: unknown;
  modifiers?: Node[];
  statements?: Node[];
  elements?: Node[];
  moduleSpecifier?: Node;
  importClause?: Node;
  namedBindings?: Node;
  questionToken?: Node;
  dotDotDotToken?: Node;
  initializer?: Node;
  forEachChild(visit: (child: Node) => unknown): unknown;
  getSourceFile(): { fileName: string };
}

export interface Sym {
  name: string;
  flags: number;
}

export interface Type {
  flags: number;
  value?: unknown;
  texts?: string[];
  getSymbol(): Sym | undefined;
}

export interface Signature {
  getParameters(): Sym[];
  getTypeParameters(): Type[] | undefined;
}

export interface Checker {
  getAliasedSymbol(symbol: Sym): Sym;
  getBaseConstraintOfType(type: Type): Type | undefined;
  getDeclaredTypeOfSymbol(symbol: Sym): Type;
  getExportsOfModule(symbol: Sym): Sym[];
  getIndexInfosOfType(type: Type): { keyType: Type; type?: Type; valueType?: Type }[];
  getPropertiesOfType(type: Type): Sym[];
  getPropertyOfType(type: Type, name: string): Sym | undefined;
  getResolvedSignature(call: Node): Signature | undefined;
  getReturnTypeOfSignature(signature: Signature): Type;
  getSignatureFromDeclaration(node: Node): Signature | undefined;
  getSignaturesOfType(type: Type, kind: number): Signature[];
  getSymbolAtLocation(node: Node): Sym | undefined;
  getTypeArguments(type: Type): Type[];
  getTypeAtLocation(node: Node): Type | undefined;
  getTypeOfSymbol(symbol: Sym): Type;
  getTypePredicateOfSignature(signature: Signature): { type?: Type } | undefined;
  isArrayType(type: Type): boolean;
  isTupleType(type: Type): boolean;
  isTypeAssignableTo(source: Type, target: Type): boolean;
  typeToString(type: Type): string;
}

/** The numbers behind these names change between versions. */
export interface Enums {
  TypeFlags: Record<string, number>;
  SymbolFlags: Record<string, number>;
  ElementFlags: Record<string, number>;
  SignatureKind: Record<string, number>;
  SyntaxKind: Record<string, number>;
}

export interface Diagnostic {
  /** An offset, in UTF-16 units. */
  at: number;
  code: number;
  message: string;
}

export interface Compiler {
  enums: Enums;
  checker: Checker;
  sourceFile(path: string): Node | undefined;
  /** Returns the members of a union or an intersection, or the holes of a template. */
  parts(type: Type): Type[];
  alias(type: Type): { symbol?: Sym; isGeneric: boolean };
  elementFlags(tuple: Type): number[];
  isUnresolved(type: Type): boolean;
  declaration(of: Sym | Signature): Node | undefined;
  parent(symbol: Sym): Sym | undefined;
  /** Looks up a global type or namespace. */
  globalType(name: string): Sym | undefined;
  /** Returns the errors in one file's types. */
  errors(path: string): Diagnostic[];
  close(): void;
}

/** A version of the compiler, before it has read a program. */
export interface Installation {
  filesOf(config: string): string[];
  open(config: string): Compiler;
}

export function hasModifier({ enums }: Compiler, node: Node | undefined, ...keywords: string[]): boolean {
  const kinds = keywords.map((keyword) => enums.SyntaxKind[`${keyword}Keyword`]);
  return Array.from(node?.modifiers ?? []).some((modifier) => kinds.includes(modifier.kind));
}
