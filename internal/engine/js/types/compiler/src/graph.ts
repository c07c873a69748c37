// Describes types as shapes, the nearest first, until a limit is reached.
import type { Compiler, Signature, Sym, Type } from "./api.ts";
import type { Files } from "./files.ts";
import type { Names } from "./names.ts";
import { Objects } from "./objects.ts";
import type { Request, Shape, Value } from "./wire.ts";

const keywords = {
  Any: "any",
  Unknown: "unknown",
  String: "string",
  Number: "number",
  Boolean: "boolean",
  BigInt: "bigint",
  ESSymbol: "symbol",
  Void: "void",
  Undefined: "undefined",
  Null: "null",
  Never: "never",
  NonPrimitive: "object",
};

const unread: Shape = { kind: "unread" };

export class Graph {
  readonly shapes: Shape[] = [unread];
  /** The types that the code's guards narrow others to. */
  readonly guarded = new Set<Type>();
  private readonly ids = new Map<Type, number>();
  private readonly queue: [Type, number][] = [];
  private readonly enums = new Map<Sym, number>();
  private readonly objects: Objects;

  constructor(
    readonly compiler: Compiler,
    readonly request: Request,
    readonly names: Names,
    private readonly files: Files,
  ) {
    this.objects = new Objects(this);
  }

  is(type: Type, ...flags: string[]): boolean {
    return flags.some((flag) => type.flags & this.compiler.enums.TypeFlags[flag]);
  }

  alternatives(type: Type): Type[] {
    return this.is(type, "Union") ? this.compiler.parts(type) : [type];
  }

  /** Returns the place that a type's shape will have. The depth counts the objects and functions around it. */
  id(type: Type | undefined, depth: number): number {
    if (!type) return 0;
    let id = this.ids.get(type);
    if (id === undefined) {
      id = this.add(unread);
      this.ids.set(type, id);
      this.queue.push([type, depth]);
    }
    return id;
  }

  private add(shape: Shape): number {
    return this.shapes.push(shape) - 1;
  }

  describeWaiting(): void {
    for (const [type, depth] of this.queue) {
      try {
        this.shapes[this.id(type, depth)] = this.shape(type, depth);
      } catch {
        // A type that makes the compiler fail stays unread, and costs no other.
      }
    }
    this.queue.length = 0;
  }

  private shape(type: Type, depth: number): Shape {
    const { checker } = this.compiler;
    if (this.is(type, "Any") && this.compiler.isUnresolved(type)) return unread;
    const keyword = Object.entries(keywords).find(([flag]) => this.is(type, flag));
    if (keyword) return { kind: "builtin", name: keyword[1] };
    if (this.is(type, "Union")) return { ...this.aliasOf(type), ...this.union(type, depth) };
    if (this.is(type, "EnumLike")) return this.enumMember(type);
    if (this.is(type, "Literal")) return this.literal(type);
    if (this.is(type, "UniqueESSymbol")) return { kind: "constant", ...this.names.of(type.getSymbol() as Sym) };
    if (this.is(type, "TemplateLiteral")) return this.template(type, depth);
    if (this.is(type, "Object", "Intersection")) return this.compound(type, depth);
    const constraint = checker.getBaseConstraintOfType(type);
    const of = constraint === type || (constraint && this.is(constraint, "Unknown")) ? 0 : this.id(constraint, depth);
    if (this.is(type, "TypeParameter")) return { kind: "parameter", name: type.getSymbol()?.name, of };
    return { kind: "narrowed", of };
  }

  aliasOf(type: Type): Partial<Shape> {
    const { symbol, isGeneric } = this.compiler.alias(type);
    return symbol && !isGeneric ? this.names.of(symbol) : {};
  }

  private value(type: Type): Value {
    const { value } = type;
    if (this.is(type, "BooleanLiteral")) return { k: "bool", t: this.compiler.checker.typeToString(type) };
    if (this.is(type, "BigIntLiteral"))
      return { k: "int", t: this.compiler.checker.typeToString(type).slice(0, -1), n: "bigint" };
    if (typeof value === "string") return { k: "str", t: value };
    if (typeof value !== "number") return { k: "opaque" };
    return { k: Number.isSafeInteger(value) ? "int" : "float", t: String(value) };
  }

  private literal(type: Type): Shape {
    const value = this.value(type);
    if (value.k === "bool" || !this.files.isPrivate(value.t ?? "")) return { kind: "literal", value };
    return { kind: "narrowed", of: this.add({ kind: "builtin", name: value.k === "str" ? "string" : "number" }) };
  }

  private template(type: Type, depth: number): Shape {
    if (type.texts?.some((text) => this.files.isPrivate(text))) return unread;
    return {
      kind: "template",
      texts: type.texts,
      parts: this.compiler.parts(type).map((part) => this.id(part, depth)),
    };
  }

  /** Returns the enum that a type is a member of, or is the only member of. */
  private enumOf(type: Type): Sym {
    const symbol = type.getSymbol() as Sym;
    const isMember = symbol.flags & this.compiler.enums.SymbolFlags.EnumMember;
    return (isMember && this.compiler.parent(symbol)) || symbol;
  }

  private enumeration(symbol: Sym): number {
    const known = this.enums.get(symbol);
    if (known !== undefined) return known;
    const { checker, enums } = this.compiler;
    const position = (member: Sym) => this.compiler.declaration(member)?.pos ?? 0;
    const members = checker
      .getExportsOfModule(symbol)
      .filter((member) => member.flags & enums.SymbolFlags.EnumMember)
      .sort((a, b) => position(a) - position(b))
      .map((member) => ({ name: member.name, value: this.value(checker.getDeclaredTypeOfSymbol(member)) }))
      .filter(({ value }) => value.k !== "str" || !this.files.isPrivate(value.t ?? ""));
    const named = this.names.of(symbol);
    // A package's const enum is not there when the code runs.
    if (symbol.flags & enums.SymbolFlags.ConstEnum) named.import = undefined;
    this.enums.set(symbol, this.add({ kind: "enum", ...named, members }));
    return this.enumeration(symbol);
  }

  private enumMember(type: Type): Shape {
    const symbol = this.enumOf(type);
    const of = this.enumeration(symbol);
    return symbol === type.getSymbol() ? this.shapes[of] : { kind: "member", of, name: type.getSymbol()?.name };
  }

  /** The compiler spreads enums and boolean over a union. This gathers them again. */
  private union(type: Type, depth: number): Shape {
    let rest = this.compiler.parts(type);
    const parts: number[] = [];
    const gather = (members: Type[], id: () => number) => {
      const present = new Set(rest);
      if (!members.every((member) => present.has(member))) return;
      rest = rest.filter((part) => !members.includes(part));
      parts.push(id());
    };
    for (const symbol of new Set(rest.filter((part) => this.is(part, "EnumLike")).map((part) => this.enumOf(part)))) {
      gather(this.alternatives(this.compiler.checker.getDeclaredTypeOfSymbol(symbol)), () => this.enumeration(symbol));
    }
    const truths = rest.filter((part) => this.is(part, "BooleanLiteral"));
    if (truths.length > 1) gather(truths, () => this.add({ kind: "builtin", name: "boolean" }));
    if (rest.length > this.request.limits.options) {
      const isUsed = (part: Type) => Number(this.objects.used.has(String(part.value)) || !this.is(part, "Literal"));
      rest = [...rest].sort((a, b) => isUsed(b) - isUsed(a)).slice(0, this.request.limits.options);
    }
    return { kind: "union", parts: [...parts, ...rest.map((part) => this.id(part, depth))] };
  }

  private compound(type: Type, depth: number): Shape {
    const { checker } = this.compiler;
    const { limits, builtins } = this.request;
    if (this.is(type, "Intersection")) {
      const parts = this.compiler.parts(type);
      const primitive = parts.find((part) => this.is(part, "StringLike", "NumberLike", "BigIntLike", "BooleanLike"));
      const isBrand = (part: Type) => part !== primitive && checker.getPropertiesOfType(part).length > 0;
      const of = this.id(primitive, depth);
      if (primitive && parts.some(isBrand)) return { kind: "narrowed", of, ...this.aliasOf(type) };
      if (primitive) return { kind: "union", parts: [of] };
    }
    if (depth > limits.depth || this.shapes.length > limits.types) return { kind: "object", loose: true };
    const typeArguments = () => checker.getTypeArguments(type).map((part) => this.id(part, depth + 1));
    if (checker.isTupleType(type)) return this.tuple(type, typeArguments());
    if (checker.isArrayType(type)) return { kind: "builtin", name: "Array", parts: typeArguments() };
    const symbol = type.getSymbol();
    if (symbol && builtins.includes(symbol.name) && this.names.isGlobal(symbol)) {
      return { kind: "builtin", name: symbol.name, parts: this.objects.isGeneric(type) ? typeArguments() : [] };
    }
    const signatures = checker.getSignaturesOfType(type, this.compiler.enums.SignatureKind.Call);
    return signatures.length > 0 ? this.callable(type, signatures, depth) : this.objects.shape(type, depth);
  }

  private tuple(type: Type, items: number[]): Shape {
    const { Variable } = this.compiler.enums.ElementFlags;
    const flags = this.compiler.elementFlags(type);
    const parts = items.filter((_, i) => i < flags.length && !(flags[i] & Variable));
    const isOpen = parts.length < flags.length && items.slice(0, flags.length).every((item) => item === parts[0]);
    return { kind: isOpen ? "list" : "tuple", parts };
  }

  private callable(type: Type, signatures: Signature[], depth: number): Shape {
    const { checker } = this.compiler;
    // A function that takes one thing or a list of them is mostly given one.
    const takesList = (overload: Signature) =>
      overload
        .getParameters()
        .slice(0, 1)
        .some((first) => checker.isArrayType(checker.getTypeOfSymbol(first)));
    const signature = signatures.find((overload) => !takesList(overload)) ?? signatures[0];
    const result = checker.getReturnTypeOfSignature(signature);
    // A fake's parameters matter only if it could return one, or if its calls name an enum's members.
    const parts = signature.getParameters().map((parameter) => {
      const taken = checker.getTypeOfSymbol(parameter);
      const matters = taken === result || this.alternatives(taken).some((part) => this.is(part, "EnumLike"));
      return matters ? this.id(taken, depth + 1) : 0;
    });
    const isGeneric = !!signature.getTypeParameters()?.length;
    const loose = signatures.length > 1 || isGeneric || this.objects.required(type).length > 0;
    return { kind: "function", of: this.id(result, depth + 1), parts, loose };
  }
}
