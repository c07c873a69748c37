// Answers a view's requests in place of the project's mock server, where that has only a refusal or an empty list,
// or where a test must see what is written.
import { consult, session } from "./session.ts";
import { type AnyFunction, isObject, type Members, type Sent } from "./wire.ts";

interface Server {
  use(handler: unknown): void;
  resetHandlers(): void;
  events: Record<"on" | "removeListener", (event: string, listener: (event: Exchange) => void) => void>;
}

/** The exports of msw 2. */
interface Handlers {
  http?: Record<string, (pattern: string, resolve: (asked: Asked) => Promise<unknown>) => unknown>;
  HttpResponse: { json(body: unknown): unknown };
  matchRequestUrl(url: URL, pattern: string): { matches: boolean };
}

interface Asked {
  request: Request;
  params: Members;
}

interface Exchange {
  request: Request;
  response?: Response;
}

function isEmptyList(body: unknown): boolean {
  const lists = (isObject(body) && !Array.isArray(body) ? Object.values(body) : [body]).filter(Array.isArray);
  // A thing with a key of its own is one row, whatever lists it has.
  return lists.length > 0 && lists.every((list) => list.length === 0) && !("id" in (body as object));
}

/** Returns the parts of a request that a printed handler passes to its spy. */
async function sentParts({ request, params }: Asked): Promise<unknown[]> {
  const named = Object.entries(params).filter(([name]) => Number.isNaN(Number(name)));
  const { search } = new URL(request.url);
  const isJSON = request.body !== null && request.headers.get("content-type")?.includes("json");
  return [...named.map(([, value]) => value), ...(search ? [search] : []), ...(isJSON ? [await request.json()] : [])];
}

export interface Traffic {
  /** Counts the requests that have been answered. */
  answered: number;
  /** The IDs of the handlers that the plan lacks. */
  wanting: Set<string>;
  /** Takes the plan's handlers away. */
  end(): void;
}

/** Gives the server the plan's handlers, and watches what it is asked. */
export function answerRequests(requests: Sent[], use: (name: string) => unknown): Traffic {
  const traffic: Traffic = { answered: 0, wanting: new Set(), end: () => {} };
  const handlers = (requests.length > 0 ? use("handlers") : {}) as Handlers;
  if (!handlers.http) return traffic;
  const server = use("server") as Server;
  // No write gets to the project's own handler, whose rows and cookies would outlast the plan.
  const ours = [
    ...requests.filter(({ id, method }) => method !== "get" && !session.mocks.has(id)),
    ...[...session.mocks.keys()].flatMap((id) => requests.filter((one) => one.id === id)),
  ];
  for (const { id, method, pattern } of ours) {
    const resolve = async (asked: Asked) =>
      handlers.HttpResponse.json((consult(id) as AnyFunction | undefined)?.(...(await sentParts(asked))) ?? {});
    server.use(handlers.http[method](pattern, resolve));
  }
  const judge = async ({ request, response }: Exchange) => {
    traffic.answered++;
    const fits = ({ method, pattern }: Sent) =>
      method === request.method.toLowerCase() && handlers.matchRequestUrl(new URL(request.url), pattern).matches;
    const [closest] = requests.filter(fits).sort((a, b) => b.pattern.length - a.pattern.length);
    if (closest?.method !== "get") return;
    const body = response?.ok ? response.clone().json() : undefined;
    if (!body || isEmptyList(await body.catch(() => null))) traffic.wanting.add(closest.id);
  };
  const events = ["response:mocked", "request:unhandled"];
  for (const event of events) server.events.on(event, judge);
  traffic.end = () => {
    for (const event of events) server.events.removeListener(event, judge);
    if (ours.length > 0) server.resetHandlers();
  };
  return traffic;
}
