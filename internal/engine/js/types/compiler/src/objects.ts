// Describes object types, with no more of their members than a test could need.
import { type Checker, hasModifier, type Sym, type Type } from "./api.ts";
import type { Graph } from "./graph.ts";
import type { Member, Shape } from "./wire.ts";

/** A member that tells kinds of object apart is among the first. */
const tagCandidates = 4;
/** Private names, and keys that are symbols. */
const unwritable = /^(#|__[#@])/;

export class Objects {
  readonly used: Set<string>;
  private readonly checker: Checker;

  constructor(private readonly graph: Graph) {
    this.used = new Set(graph.request.used);
    this.checker = graph.compiler.checker;
  }

  private has(symbol: Sym | undefined, ...flags: string[]): boolean {
    return flags.some((flag) => (symbol?.flags ?? 0) & this.graph.compiler.enums.SymbolFlags[flag]);
  }

  required(type: Type): Sym[] {
    return this.checker.getPropertiesOfType(type).filter((property) => !this.has(property, "Optional"));
  }

  isGeneric(type: Type): boolean {
    const symbol = type.getSymbol();
    if (!symbol || !this.has(symbol, "Class", "Interface")) return false;
    const declaration = this.graph.compiler.declaration(symbol);
    return (
      this.checker.getDeclaredTypeOfSymbol(symbol) !== type || !!(declaration && Object(declaration).typeParameters)
    );
  }

  private isHidden(property: Sym): boolean {
    const { compiler } = this.graph;
    return (
      unwritable.test(property.name) || hasModifier(compiler, compiler.declaration(property), "Private", "Protected")
    );
  }

  shape(type: Type, depth: number): Shape {
    const { graph, checker } = this;
    const properties = checker.getPropertiesOfType(type);
    const [index] = checker.getIndexInfosOfType(type);
    if (properties.length === 0 && index) {
      const parts = [index.keyType, index.type ?? index.valueType].map((part) => graph.id(part, depth + 1));
      return { kind: "builtin", name: "Record", parts };
    }
    if (checker.getSignaturesOfType(type, graph.compiler.enums.SignatureKind.Construct).length > 0) {
      return { kind: "unread" };
    }
    const visible = properties.filter((property) => !this.isHidden(property));
    const required = visible.filter((property) => !this.has(property, "Optional"));
    const tag = required.slice(0, tagCandidates).find((property) => this.isTag(checker.getTypeOfSymbol(property)));
    const { few, many } = graph.request.limits;
    const most = required.some((property) => this.has(property, "Method")) ? few : many;
    const members = visible.map((property): Member => {
      const optional = this.has(property, "Optional");
      const isSmall = optional ? visible.length <= few : required.length <= most;
      const isNeeded = isSmall || property === tag || this.used.has(property.name);
      const id = isNeeded ? graph.id(checker.getTypeOfSymbol(property), depth + 1) : undefined;
      return { name: property.name, optional, tag: property === tag, type: id };
    });
    const narrower = tag && this.narrower(type, tag).map((part) => graph.id(part, depth));
    const loose = required.length < this.required(type).length;
    return { kind: "object", ...this.identity(type, depth), members, narrower, loose };
  }

  private isTag(type: Type): boolean {
    return this.graph.alternatives(type).every((part) => this.graph.is(part, "StringLiteral", "NumberLiteral"));
  }

  private narrower(type: Type, tag: Sym): Type[] {
    const { checker, graph } = this;
    if (!graph.is(checker.getTypeOfSymbol(tag), "Union")) return [];
    return [...graph.guarded].filter(
      (other) =>
        other !== type && checker.getPropertyOfType(other, tag.name) && checker.isTypeAssignableTo(other, type),
    );
  }

  /** Says what a type is called, and how to construct it if it is a class from outside the project. */
  private identity(type: Type, depth: number): Partial<Shape> {
    const symbol = type.getSymbol();
    if (!symbol || !this.has(symbol, "Class", "Interface")) return this.graph.aliasOf(type);
    const named = this.graph.names.of(symbol);
    const constructs = named.import && this.has(symbol, "Value") ? this.constructs(symbol, type, depth) : undefined;
    return { ...named, constructs, ...(this.isGeneric(type) && { kind: "generic" }) };
  }

  private constructs(symbol: Sym, instance: Type, depth: number): Shape["constructs"] {
    const { checker, graph } = this;
    const { compiler } = graph;
    const [signature] = checker.getSignaturesOfType(
      checker.getTypeOfSymbol(symbol),
      compiler.enums.SignatureKind.Construct,
    );
    if (!signature || hasModifier(compiler, compiler.declaration(symbol), "Abstract")) return undefined;
    if (hasModifier(compiler, compiler.declaration(signature), "Private", "Protected")) return undefined;
    const generics = signature.getTypeParameters() ?? [];
    const params: Member[] = [];
    for (const parameter of signature.getParameters()) {
      const node = compiler.declaration(parameter);
      const optional = !!(node?.questionToken ?? node?.initializer);
      // What is optional in a generic class may depend on its arguments in ways that are not followed here.
      if (node?.dotDotDotToken || (optional && generics.length > 0)) break;
      const declared = checker.getTypeOfSymbol(parameter);
      const at = generics.indexOf(declared);
      const type = graph.id(at < 0 ? declared : checker.getTypeArguments(instance)[at], depth + 1);
      params.push({ name: parameter.name, optional, type });
    }
    const properties = checker.getPropertiesOfType(instance);
    const isError = ["message", "name", "stack"].every((name) => properties.some((found) => found.name === name));
    return { params, isError, waits: properties.some((property) => this.waits(property)) };
  }

  private waits(property: Sym): boolean {
    const { checker } = this;
    const { Call } = this.graph.compiler.enums.SignatureKind;
    const signatures = checker.getSignaturesOfType(checker.getTypeOfSymbol(property), Call);
    return signatures.some((signature) => checker.getReturnTypeOfSignature(signature).getSymbol()?.name === "Promise");
  }
}
