// What the Go side asks, and what it is told. See ../wire.go.

export interface Question {
  file: string;
  /** An offset, in UTF-16 units, inside the node. */
  at: number;
  about: "parameter" | "field" | "result" | "call" | "reply" | "guard";
}

export interface Request {
  file: string;
  questions: Question[];
  /** The names of the properties that the code uses. */
  used: string[];
  /** The global types that are reported by name. */
  builtins: string[];
  /** The configs that may govern the file, nearest first. */
  configs: string[];
  /** The outermost folder of the project. */
  root: string;
  userHome: string;
  overlay: Record<string, string>;
  /** The files of the overlay that are decoys. */
  decoys: string[];
  /** The folders whose data must be missing, and those whose code must be too. */
  withheld: string[];
  caches: string[];
  limits: { depth: number; resultDepth: number; types: number; options: number; few: number; many: number };
}

export interface Value {
  k: "str" | "int" | "float" | "bool" | "opaque";
  t?: string;
  n?: "bigint";
}

/** How a test reaches a declaration outside the project. With no package it is a global. */
export interface Import {
  package: string;
  export: string;
  local: string;
  path: string[];
}

export interface Named {
  name?: string;
  /** The file of the project that declares the name. */
  file?: string;
  import?: Import;
}

export interface Member {
  name: string;
  /** It is missing for a member that the code does not need. */
  type?: number;
  optional?: boolean;
  tag?: boolean;
  value?: Value;
}

/** A type. It refers to others by their places in the answer, where 0 is one that could not be read. */
export interface Shape extends Named {
  kind: string;
  of?: number;
  parts?: number[];
  members?: Member[];
  value?: Value;
  texts?: string[];
  loose?: boolean;
  narrower?: number[];
  constructs?: { params: Member[]; waits: boolean; isError: boolean };
}
