// Sends a plan's request or command line to an application, in process. A printed test's client may use a socket, and gets the same.
import { createServer, type RequestListener, type Server } from "node:http";
import { Duplex } from "node:stream";
import { encode } from "./encode.ts";
import type { Program } from "./program.ts";
import { session } from "./session.ts";
import { settle } from "./timers.ts";
import type { AnyFunction, Callable, Entry, Field, Members, Script } from "./wire.ts";

const AsyncFunction = (async () => {}).constructor as new (...parts: string[]) => AnyFunction;
const compiled = new WeakMap<Script, AnyFunction>();

interface Sent {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

interface Received {
  status: number;
  header(name: string): string | undefined;
  text: string;
}

/** Evaluates a script's expression. */
function start(script: Script, entry: Entry, program: Program, given: Members): Promise<unknown> {
  let made = compiled.get(script);
  if (made === undefined) {
    const text = `${script.helper}\nreturn { app: ${script.app.replace(/\$(\w+)/g, "$$given.$1")} };`;
    made = new AsyncFunction(
      "$use",
      "$given",
      "console",
      "process",
      text.replace(/«[^»]*»/g, "").replace(/#\((\w+)\)/g, '($use("$1"))'),
    );
    compiled.set(script, made);
  }
  const use = (name: string) => {
    const value = program.reach(entry.uses[name]);
    if (entry.kind === "route") session.applications.add(value);
    return value;
  };
  // The result is boxed, as an application may be a thenable.
  return settle(made(use, given, console, process) as Promise<unknown>);
}

function sentOf({ method, address }: Script, given: Members): Sent {
  const { path = {}, query = {}, headers = {}, json } = given as Record<string, Members | undefined>;
  const search = new URLSearchParams(
    Object.entries(query).map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  const url =
    address.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(path[name]))) + (search && `?${search}`);
  const sent: Sent = {
    method,
    url,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
  };
  if (json === undefined) return sent;
  // What a framework's parser says to a broken body is no test of the handler.
  if (typeof json === "string") session.stop("invalid", "its body is no JSON");
  return { ...sent, headers: { ...sent.headers, "content-type": "application/json" }, body: JSON.stringify(json) };
}

/** Speaks HTTP/1.0, whose response is all that comes before the connection ends. */
function overStream(app: unknown, { method, url, headers, body = "" }: Sent): Promise<Received> {
  const server = typeof app === "function" ? createServer(app as RequestListener) : (app as Server);
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const socket = new Duplex({
      read() {},
      write(chunk: Buffer, _, done) {
        chunks.push(chunk);
        done();
      },
      final(done) {
        const [head, ...rest] = Buffer.concat(chunks).toString().split("\r\n\r\n");
        const header = (name: string) => new RegExp(`^${name}: (.*)`, "im").exec(head)?.[1];
        resolve({ status: Number(head.split(" ")[1]), header, text: rest.join("\r\n\r\n") });
        done();
        socket.destroy();
      },
    });
    server.emit("connection", Object.assign(socket, { remoteAddress: "127.0.0.1" }));
    const lines = Object.entries({
      host: "127.0.0.1",
      ...headers,
      ...(body && { "content-length": Buffer.byteLength(body) }),
    });
    socket.push(
      `${method} ${url} HTTP/1.0\r\n${lines.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n${body}`,
    );
  });
}

async function send(app: unknown, client: string, sent: Sent): Promise<Received> {
  const own = app as Record<string, AnyFunction>;
  if (client === "injected") {
    const { statusCode, headers, body } = (await own.inject({ ...sent })) as {
      statusCode: number;
      headers: Members;
      body: string;
    };
    return { status: statusCode, header: (name) => headers[name] as string | undefined, text: body };
  }
  if (client === "requested") {
    const response = (await own.request(sent.url, sent)) as Response;
    return {
      status: response.status,
      header: (name) => response.headers.get(name) ?? undefined,
      text: await response.text(),
    };
  }
  return overStream(app, sent);
}

function partsOf({ status, header, text }: Received, script: Script): Field[] {
  const parts: Field[] = [{ n: "status", v: encode(status) }];
  for (const name of ["location", ...(script.headers ?? [])]) {
    const value = header(name);
    if (value !== undefined) parts.push({ n: name === "location" ? name : `header ${name}`, v: encode(String(value)) });
  }
  // A page of this kind is the framework's own, and shows a stack.
  const isErrorPage = status >= 400 && text.startsWith("<!DOCTYPE html>");
  if (text === "" || isErrorPage || (status >= 300 && status < 400)) return parts;
  return [...parts, { n: "body", v: encode(header("content-type")?.includes("json") ? JSON.parse(text) : text) }];
}

function wordsOf({ address, flags }: Script, given: Members): string[] {
  const words = address === "" ? [] : address.split(" ");
  for (const [name, value] of Object.entries(given)) {
    const flag = flags?.[name];
    if (value === undefined || value === false) continue;
    words.push(...(flag ? [flag] : []), ...(value === true ? [] : [String(value)]));
  }
  return words;
}

/** Returns the parts of the answer. */
export async function visit(
  callable: Callable,
  entry: Entry,
  script: Script,
  program: Program,
  args: unknown[],
): Promise<Field[]> {
  const given = Object.fromEntries((callable.params ?? []).map((name, i) => [name, args[i]]));
  if (entry.kind === "command") {
    const { app } = (await start(script, entry, program, { arguments: wordsOf(script, given) })) as { app: Members };
    return [
      { n: "exit", v: encode(app.exitCode) },
      ...(app.output === "" ? [] : [{ n: "body", v: encode(app.output) }]),
    ];
  }
  const sent = sentOf(script, given);
  const { app } = (await start(script, entry, program, given)) as Members;
  const received = (await settle(send(app, script.client, sent))) as Received;
  const [crash] = /\b(Type|Reference|Range)Error: [^<"\n]*/.exec(received.text) ?? [];
  if (received.status >= 500 && crash) session.stop("invalid", `it crashes with ${crash}`);
  return partsOf(received, script);
}
