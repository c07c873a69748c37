// Answers questions about types with the project's own compiler. It reads a Request, and prints the answers.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Compiler, Installation, Node, Type } from "./api.ts";
import { Files } from "./files.ts";
import { Graph } from "./graph.ts";
import { installation } from "./installation.ts";
import { Names } from "./names.ts";
import type { Question, Request } from "./wire.ts";

const withoutConfig = { module: "esnext", moduleResolution: "bundler", target: "esnext", types: ["node"] };

/** Opens a program with the project's settings, but only the files that are asked about and its declarations. */
function open(installed: Installation, request: Request, files: Files, asked: string[]): Compiler {
  let [config] = request.configs;
  let declarations: string[] = [];
  for (const candidate of request.configs) {
    const listed = installed.filesOf(candidate).map((path) => resolve(path));
    if (!listed.includes(request.file)) continue;
    config = candidate;
    declarations = listed.filter((path) => /\.d\.[cm]?ts$/.test(path));
    break;
  }
  // Without strictNullChecks the compiler forgets a null that the source declares.
  const compilerOptions = { ...(config ? {} : withoutConfig), strictNullChecks: true };
  const path = join(config ? dirname(config) : process.cwd(), "tsconfig.assay.json");
  files.add(
    path,
    JSON.stringify({ extends: config, compilerOptions, files: [...asked, ...declarations], include: [] }),
  );
  return installed.open(path);
}

/** Returns the innermost node of the kind that a question is about. */
function find(compiler: Compiler, { file, at, about }: Question): Node | undefined {
  const { Parameter, PropertyDeclaration, CallExpression } = compiler.enums.SyntaxKind;
  const kinds = { parameter: Parameter, field: PropertyDeclaration, call: CallExpression, guard: CallExpression };
  let found: Node | undefined;
  const visit = (node: Node): void => {
    if (at < node.pos || at >= node.end) return;
    if (about === "result" || about === "reply" ? node.parameters : node.kind === kinds[about]) found = node;
    node.forEachChild(visit);
  };
  compiler.sourceFile(file)?.forEachChild(visit);
  return found;
}

function typeFor(compiler: Compiler, question: Question): Type | undefined {
  const { checker } = compiler;
  const node = find(compiler, question);
  if (!node) return undefined;
  if (question.about === "result" || question.about === "reply") {
    const signature = checker.getSignatureFromDeclaration(node);
    return signature && checker.getReturnTypeOfSignature(signature);
  }
  if (question.about === "guard") {
    const signature = checker.getResolvedSignature(node);
    return signature && checker.getTypePredicateOfSignature(signature)?.type;
  }
  return checker.getTypeAtLocation(node);
}

async function main(): Promise<void> {
  const request: Request = JSON.parse(readFileSync(0, "utf8"));
  const files = new Files(request);
  const asked = [...new Set([request.file, ...request.questions.map((question) => question.file)])];
  const compiler = open(await installation(request.file, files), request, files, asked);
  const sources = asked.flatMap((path) => compiler.sourceFile(path) ?? []);
  const graph = new Graph(compiler, request, new Names(compiler, sources), files);
  const answers = request.questions.map(() => 0);
  // Inputs come first, so that the limit on types falls on results and replies, of which less is needed.
  for (const isInput of [true, false]) {
    request.questions.forEach((question, i) => {
      if (isInput === (question.about === "result" || question.about === "call")) return;
      const type = typeFor(compiler, question);
      if (type && question.about === "guard") {
        for (const part of graph.alternatives(type)) graph.guarded.add(part);
      }
      answers[i] = graph.id(type, isInput ? 0 : request.limits.depth - request.limits.resultDepth);
    });
    graph.describeWaiting();
  }
  compiler.close();
  process.stdout.write(JSON.stringify({ answers, shapes: graph.shapes }));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
