// Renders a component or a hook, lets a user act on it, and reports what is then to be seen.
import { answerRequests, type Traffic } from "./answers.ts";
import type { Builder } from "./build.ts";
import { encode } from "./encode.ts";
import type { Program } from "./program.ts";
import { consult, session } from "./session.ts";
import { type Element, find, look, type Queries, type Seen } from "./sights.ts";
import { settle } from "./timers.ts";
import {
  type AnyFunction,
  type Callable,
  type Entry,
  isObject,
  type Members,
  type Value,
  type Wrapper,
} from "./wire.ts";

/** A test waits a second for what it looks for, so the worker sees only what comes well within that. */
const patience = 700;
const mostFirings = 3000;
const mostMembers = 8;
/** An adapter's wrappers know this text. */
const sendsAway = "it sends its user to another page";
const lacksData = /^TypeError: .*\b(null|undefined)\b/;

interface Library extends Queries {
  render(element: unknown): unknown;
  renderHook(call: () => unknown, options: { wrapper: unknown }): { result: { current: unknown } };
  act(work: () => unknown): unknown;
  cleanup(): void;
  fireEvent: Record<string, AnyFunction>;
  getConfig(): { asyncWrapper(work: () => Promise<unknown>): Promise<unknown> };
}

interface Page {
  document: { body: Element; title: string; cookie: string };
  addEventListener(name: string, listener: AnyFunction): void;
  removeEventListener(name: string, listener: AnyFunction): void;
}

export interface Shown extends Seen {
  /** Some of it came after a wait. */
  isLate: boolean;
}

/** What the project's helper shows of its own accord, by its name. */
const frames = new Map<string, Set<string>>();

export class Rendering {
  private readonly library: Library;
  private readonly page = (globalThis as Members).window as Page;
  private readonly wrappers: Wrapper[];
  private readonly errors: unknown[] = [];
  private readonly mounted = new Set<unknown>();
  private isLate = false;

  constructor(
    private readonly callable: Callable,
    private readonly entry: Entry,
    private readonly program: Program,
    private readonly builder: Builder,
  ) {
    this.library = this.use("library") as Library;
    this.wrappers = (entry.wrappers ?? []).filter(({ use }) => session.mocks.has(`wrap:${use}`));
    if (!this.page?.document) throw new Error("the project's runner gives its tests no DOM");
  }

  private use(name: string): unknown {
    return this.program.reach(this.entry.uses[name]);
  }

  private element(type: unknown, props: unknown, ...children: unknown[]): unknown {
    return (this.use("element") as AnyFunction)(type, props, ...children);
  }

  private get helper(): Wrapper | undefined {
    return this.wrappers.find(({ isHelper }) => isHelper);
  }

  /** Puts the providers around an element, and a boundary, without which a helper's own would hide an error. */
  private wrapped(element: unknown): unknown {
    const { errors, mounted } = this;
    class Boundary extends (this.use("base") as new () => { props: Members; state: Members }) {
      static getDerivedStateFromError(error: unknown): Members {
        errors.push(error);
        return { failed: true };
      }
      componentDidMount(): void {
        mounted.add(this);
      }
      componentWillUnmount(): void {
        mounted.delete(this);
      }
      render(): unknown {
        return this.state?.failed ? null : this.props.children;
      }
    }
    const placed = (this.entry.parents ?? []).reduceRight((inner, tag) => this.element(tag, null, inner), element);
    return (this.helper ? [] : this.wrappers).reduceRight(
      (inner, provider) => this.element(this.providerOf(provider), this.propsOf(provider), inner),
      this.element(Boundary, null, placed),
    );
  }

  private providerOf({ use, spread }: Wrapper): unknown {
    if (spread === "") return this.use(use);
    return ({ children }: Members) => this.element(this.use(use), (this.use(spread) as AnyFunction)(), children);
  }

  private propsOf({ props }: Pick<Wrapper, "props">): Members {
    return Object.fromEntries(
      (props ?? []).map((prop) => [
        prop.name,
        prop.new ? this.instance(prop.new, prop.watched ?? {}) : this.builder.value(prop.value),
      ]),
    );
  }

  private instance(name: string, watched: Record<string, string>): unknown {
    const made = Reflect.construct(this.use(name) as AnyFunction, []);
    for (const [method, id] of Object.entries(watched))
      made[method] = (...args: unknown[]) => (consult(id) as AnyFunction | undefined)?.(...args);
    return made;
  }

  /** Returns those that the test uses. The helper takes the place of all providers. */
  private get used(): Wrapper[] {
    return this.wrappers.filter(({ isHelper, isOption }) => !this.helper || isHelper || isOption);
  }

  private async render(element: unknown): Promise<void> {
    const render = this.helper ? (this.use(this.helper.use) as AnyFunction) : this.library.render;
    const given = this.helper ? this.used.flatMap(({ props }) => props ?? []) : [];
    const options = given.length > 0 ? [this.propsOf({ props: given })] : [];
    await settle(Promise.resolve((render as AnyFunction)(element, ...options)), mostFirings);
  }

  /** Lets time pass, and returns what is seen after that. */
  private async rest(see: () => Seen): Promise<Seen> {
    const glance = () => session.calls.length + (this.entry.kind === "hook" ? JSON.stringify(see()) : this.markup);
    const before = glance();
    const pause = () => new Promise((resume) => setTimeout(resume, patience));
    await settle(this.library.getConfig().asyncWrapper(pause), mostFirings);
    if (this.errors.length > 0) throw this.errors[0];
    this.isLate ||= glance() !== before;
    return see();
  }

  private get markup(): string {
    const { body, title } = this.page.document;
    return title + Reflect.get(body, "innerHTML");
  }

  private async act({ n: verb, t: part = "", i: [given] = [] }: Value): Promise<void> {
    const [element, ...others] = find(this.library, this.page.document.body, part);
    if (element === undefined || others.length > 0)
      session.stop("invalid", "it does not show what its user is to act on");
    const user = this.entry.uses.user && (this.use("user") as Record<string, AnyFunction>);
    const isClick = verb === "click" || verb === "submit";
    if (user) {
      const method = isClick ? "click" : verb === "type" ? "type" : "selectOptions";
      await settle(user[method](element, ...(isClick ? [] : [given.t])) as Promise<unknown>, mostFirings);
    } else if (isClick) {
      this.library.fireEvent.click(element);
    } else {
      this.library.fireEvent.change(element, { target: { value: given.t } });
    }
  }

  private async view(props: unknown, actions: Value[], traffic: Traffic): Promise<Seen> {
    const { document } = this.page;
    const see = () => look(this.library, document.body, this.entry.role);
    const nothing = (): Seen => ({ parts: [], controls: [] });
    const name = this.helper ? this.used.map(({ use }) => use).join() : "";
    if (name !== "" && !frames.has(name)) {
      await this.render(this.element("div", null));
      frames.set(name, new Set((await this.rest(see)).parts.map(({ n }) => n)));
      this.library.cleanup();
      this.isLate = false;
    }
    const { title } = document;
    await this.render(this.wrapped(this.element(this.program.reach(this.callable), props)));
    let seen = await this.rest(actions.length === 0 ? see : nothing);
    const { answered } = traffic;
    for (const [i, action] of actions.entries()) {
      await this.act(action);
      // A test types on without a pause.
      if (action.n !== "type" || i === actions.length - 1)
        seen = await this.rest(i === actions.length - 1 ? see : nothing);
    }
    // Here an answer comes while a click is awaited. In a test it may take longer.
    this.isLate ||= traffic.answered > answered;
    // What a router shows in its place is not the component's.
    if (this.mounted.size === 0 && actions.length === 0) throw new Error(sendsAway);
    if (this.mounted.size === 0) session.stop("invalid", "it leaves for a page that its test has not");
    if (document.title !== title) seen.parts.unshift({ n: "title\t\t", v: { k: "str", t: document.title } });
    document.title = title;
    const frame = frames.get(name);
    return {
      parts: seen.parts.filter(({ n }) => !frame?.has(n)),
      controls: seen.controls.filter(({ t = "" }) => !frame?.has(t)),
    };
  }

  private async hook(args: unknown[], actions: Value[]): Promise<Seen> {
    const call = this.program.reach(this.callable) as AnyFunction;
    let tree: unknown;
    const wrapper = ({ children }: Members) => (tree ??= this.wrapped(children));
    const { result } = this.library.renderHook(() => call(...args), { wrapper });
    const see = () => membersOf(result.current);
    let seen = await this.rest(see);
    for (const { t: part = "", i: given = [] } of actions) {
      const key = part.split("\t")[2];
      const member = (key === "" ? result.current : (result.current as Members)[key]) as AnyFunction;
      this.library.act(() => void member(...this.builder.args(given, false)));
      seen = await this.rest(see);
    }
    return seen;
  }

  /** Throws what the code threw, once it has asked for the wrapper whose absence that may show. */
  async show(args: unknown[], actions: Value[]): Promise<Shown> {
    const { cookie } = this.page.document;
    const onError = (event: unknown) => {
      const { error } = event as Members;
      (event as { preventDefault(): void }).preventDefault();
      this.errors.push(error);
    };
    this.page.addEventListener("error", onError);
    const traffic = answerRequests(this.entry.requests ?? [], (name) => this.use(name));
    try {
      const seen = await (this.entry.kind === "hook" ? this.hook(args, actions) : this.view(args[0], actions, traffic));
      for (const id of [...this.used.map(({ use }) => `wrap:${use}`), ...traffic.wanting]) consult(id);
      return { ...seen, isLate: this.isLate };
    } catch (thrown) {
      const [error = thrown] = this.errors;
      const helps = (other: Wrapper) => !this.wrappers.includes(other) && new RegExp(other.needs).test(String(error));
      const next = this.entry.wrappers?.find((other) => other.isOption === !!this.helper && helps(other));
      for (const { use } of next ? [...this.wrappers, next] : this.wrappers) consult(`wrap:${use}`);
      const [emptyHook] = session.emptyHooks;
      if (!next && emptyHook && lacksData.test(String(error))) consult(emptyHook);
      if (!next && (error as Error)?.message === sendsAway) return { parts: [], controls: [], isLate: false };
      throw error;
    } finally {
      this.library.cleanup();
      traffic.end();
      this.page.removeEventListener("error", onError);
      // A helper may have signed a user in, whom the next plan must not meet.
      for (const left of this.page.document.cookie.split("; ").filter((one) => !cookie.includes(one)))
        this.page.document.cookie = `${left}; max-age=0; path=/`;
    }
  }
}

/** Returns the data in a hook's result, and the functions that a caller can call. */
function membersOf(current: unknown): Seen {
  const isTuple = Array.isArray(current) && current.some((item) => typeof item === "function");
  const isRecord = isObject(current) && current.constructor === Object;
  let members: [string, unknown][] = isTuple || isRecord ? Object.entries(current) : [["", current]];
  // Such a result is a library's account of a request, whose flags all follow from its data or its status.
  if (members.length > mostMembers && isRecord && "data" in current)
    members = members.filter(([key, member]) =>
      "mutate" in current ? key === "mutate" || key === "status" : key === "data" && member !== undefined,
    );
  const seen: Seen = { parts: [], controls: [] };
  for (const [key, member] of members) {
    const part = `member\t\t${key}`;
    if (typeof member !== "function") {
      seen.parts.push({ n: part, v: encode(member) });
      continue;
    }
    const [, parameter = key] = /^[^(=]*\(?\s*(\w+)/.exec(String(member)) ?? [];
    const takesOne = member.length > 0 || key === "mutate";
    seen.controls.push({ k: "tuple", n: "call", t: part, i: takesOne ? [{ k: "str", t: parameter }] : [] });
  }
  return seen;
}
