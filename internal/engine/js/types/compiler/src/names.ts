// Finds how a test would name a declaration: by its file, or through a package that the project imports.
import { resolve } from "node:path";
import type { Compiler, Node, Sym } from "./api.ts";
import { isInstalled } from "./files.ts";
import type { Import, Named } from "./wire.ts";

/** A module, or something that one exports. With no local name, its members are imported one by one. */
interface Entry {
  symbol: Sym;
  via: Import;
}

export class Names {
  private readonly entries: Entry[] = [];
  private readonly exports = new Map<Sym, Map<string, Sym>>();

  /** The imports of the earlier files are preferred. */
  constructor(
    private readonly compiler: Compiler,
    files: Node[],
  ) {
    for (const file of files) {
      for (const statement of Array.from(file.statements ?? [])) this.addImport(statement);
    }
  }

  private addImport({ moduleSpecifier, importClause }: Node): void {
    const specifier = moduleSpecifier?.text ?? ".";
    if (!moduleSpecifier || !importClause || specifier.startsWith(".")) return;
    const add = (node: Node, exported: string, local: string) => {
      const symbol = this.compiler.checker.getSymbolAtLocation(node);
      const via = { package: specifier, export: exported, local, path: [] };
      if (symbol) this.entries.push({ symbol: this.resolved(symbol), via });
    };
    const { name, namedBindings } = importClause;
    if (name) add(name, "default", name.text ?? "");
    if (namedBindings?.name) add(namedBindings.name, "*", namedBindings.name.text ?? "");
    for (const element of Array.from(namedBindings?.elements ?? [])) {
      if (element.name) add(element.name, (element.propertyName ?? element.name).text ?? "", element.name.text ?? "");
    }
    add(moduleSpecifier, "", "");
  }

  private resolved(symbol: Sym): Sym {
    const { checker, enums } = this.compiler;
    return symbol.flags & enums.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  }

  private exported(holder: Sym, name: string): Sym | undefined {
    const { checker, enums } = this.compiler;
    if (!(holder.flags & enums.SymbolFlags.Module)) return undefined;
    let table = this.exports.get(holder);
    if (!table) {
      table = new Map(checker.getExportsOfModule(holder).map((symbol) => [symbol.name, symbol]));
      this.exports.set(holder, table);
    }
    const symbol = table.get(name);
    return symbol && this.resolved(symbol);
  }

  private imported(symbol: Sym): Import | undefined {
    const { name } = symbol;
    const direct = this.entries.find((entry) => entry.symbol === symbol && entry.via.local !== "");
    if (direct) return direct.via;
    const holder = this.entries.find((entry) => this.exported(entry.symbol, name) === symbol)?.via;
    if (holder?.local === "") return name === "default" ? undefined : { ...holder, export: name, local: name };
    if (holder) return { ...holder, path: [name] };
    if (this.isGlobal(symbol)) return { package: "", export: "", local: name, path: [] };
    const own = this.compiler.parent(symbol);
    // A global namespace is merged from several, of which a member knows only its own.
    const parents = own ? [this.compiler.globalType(own.name), own] : [];
    const parent = parents.find((candidate) => candidate && this.exported(candidate, name) === symbol);
    const outer = parent && this.imported(parent);
    return outer && { ...outer, path: [...outer.path, name] };
  }

  isGlobal(symbol: Sym): boolean {
    return this.compiler.globalType(symbol.name) === symbol;
  }

  of(symbol: Sym): Named {
    const declaration = this.compiler.declaration(symbol);
    const file = declaration?.getSourceFile().fileName;
    // A default export goes by the name in its declaration.
    const name = declaration?.name?.text ?? symbol.name;
    if (file === undefined) return {};
    return isInstalled(file) ? { name, import: this.imported(symbol) } : { name, file: resolve(file) };
  }
}
