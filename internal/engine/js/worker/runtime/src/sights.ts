// What a user sees in a document, and can do there. Each thing goes by the query with which a test finds it: see plan.Sight.
import type { Field, Value } from "./wire.ts";

/** The members of an element that are read here. The worker's own build knows no DOM. */
export interface Element {
  tagName: string;
  type?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  labels?: Iterable<Element>;
  options?: Iterable<Element>;
  textContent: string;
  contains(other: Element): boolean;
  closest(selector: string): Element | null;
  getAttribute(name: string): string | null;
  querySelectorAll(selector: string): Iterable<Element>;
}

export interface Queries {
  getRoles(root: Element): Record<string, Element[]>;
  getNodeText(element: Element): string;
  queryAllByRole(root: Element, role: string, options?: { name: unknown }): Element[];
  queryAllByText(root: Element, text: string): Element[];
  queryAllByLabelText(root: Element, text: string): Element[];
}

const verbs: Record<string, string> = {
  button: "click",
  checkbox: "click",
  radio: "click",
  switch: "click",
  tab: "click",
  menuitem: "click",
  menuitemradio: "click",
  menuitemcheckbox: "click",
  textbox: "type",
  searchbox: "type",
  spinbutton: "type",
  combobox: "select",
};
const containers = ["dialog", "alertdialog"];
const roles = [...Object.keys(verbs), ...containers, "heading", "link", "img", "columnheader", "progressbar"];
const longestText = 120;
/** The class that a plan gives a component, to see where it goes. */
const ownClass = "italic";
/** Matches the classes that always apply. A state that begins with a dot is one of them. */
const plainClass = /^[\w-]+$/;

const spaced = (text: string): string => text.trim().replace(/\s+/g, " ");
const flag = (n: string, is: unknown): Field => ({ n, v: { k: "bool", t: String(is === true || is === "true") } });
const text = (n: string, t: string): Field => ({ n, v: { k: "str", t } });

/** Returns the elements that a part's query finds. */
export function find(queries: Queries, root: Element, part: string): Element[] {
  const [by, role, name] = part.split("\t");
  if (by === "role") return queries.queryAllByRole(root, role, name === "" ? undefined : { name });
  return by === "label" ? queries.queryAllByLabelText(root, name) : queries.queryAllByText(root, name);
}

function statesOf(element: Element, role: string): Field[] {
  const states: Field[] = [];
  const classes = element.getAttribute("class")?.split(" ") ?? [];
  if (classes.includes(ownClass)) {
    states.push(text("class", ownClass));
    for (const name of classes.filter((other) => other !== ownClass && plainClass.test(other)))
      states.push(flag(`.${name}`, true));
  }
  const href = element.getAttribute("href");
  if (role === "link" && href) states.push(text("href", href));
  if (role in verbs) states.push(flag("disabled", element.disabled));
  if (/checkbox|radio|switch/.test(role))
    states.push(flag("checked", element.getAttribute("aria-checked") ?? element.checked));
  if (verbs[role] !== "click" && role in verbs && element.value !== undefined && element.type !== "number")
    states.push(text("value", element.value));
  for (const name of ["expanded", "pressed", "selected"]) {
    const state = element.getAttribute(`aria-${name}`);
    if (state !== null) states.push(flag(name, state));
  }
  return states;
}

function controlOf(element: Element, role: string, part: string): Value | undefined {
  const control = { k: "tuple", n: verbs[role], t: part };
  if (control.n === undefined || element.disabled) return undefined;
  if (control.n === "type") return element.value ? undefined : { ...control, i: [{ k: "str", t: element.type }] };
  if (control.n === "select") {
    const other = [...(element.options ?? [])].find((option) => option.value && option.value !== element.value);
    return other && { ...control, i: [{ k: "str", t: other.value }] };
  }
  const sends = element.type === "submit" && (element.closest("form") ?? element.getAttribute("form"));
  return sends ? { ...control, n: "submit" } : control;
}

export interface Seen {
  parts: Field[];
  controls: Value[];
}

/** With a role, the one element that has it is seen whole, by its content. */
export function look(queries: Queries, root: Element, ownRole: string): Seen {
  const [own, ...others] = ownRole === "" ? [] : queries.queryAllByRole(root, ownRole);
  if (own && others.length === 0) {
    const count = { n: "count", v: { k: "int", t: "1" } };
    const f = [count, text("content", spaced(own.textContent)), ...statesOf(own, ownRole)];
    return { parts: [{ n: `role\t${ownRole}\t`, v: { k: "object", f } }], controls: [] };
  }
  const things = new Map<Element, { part: string; role: string }>();
  const present = queries.getRoles(root);
  for (const role of roles.filter((known) => known in present)) {
    // The query tells each name before it leaves out what is hidden.
    const names = new Map<Element, string>();
    for (const element of queries.queryAllByRole(root, role, {
      name: (name: string, of: Element) => names.set(of, name),
    })) {
      const name = names.get(element);
      if (name !== "" || present[role].length === 1) things.set(element, { part: `role\t${role}\t${name}`, role });
    }
  }
  // What a named thing holds is in its name.
  const named = [...things].filter(([, { role }]) => !containers.includes(role)).map(([element]) => element);
  const seen: Seen = { parts: [], controls: [] };
  for (const element of root.querySelectorAll(":not(script, style, option, title)")) {
    const [label] = element.type === "password" || element.type === "date" ? (element.labels ?? []) : [];
    const own = spaced(queries.getNodeText(element));
    const isText =
      /[\p{L}\p{N}]/u.test(own) &&
      // A field's label is in its name.
      !(element.closest("label") as { control?: unknown } | null)?.control &&
      !element.closest("[aria-hidden=true]") &&
      !named.some((other) => other.contains(element));
    const thing = label ? { part: `label\t\t${spaced(label.textContent)}`, role: "textbox" } : things.get(element);
    const { part, role } = thing ?? { part: isText ? `text\t\t${own}` : "", role: "" };
    if (part === "" || part.length > longestText || seen.parts.some(({ n }) => n === part)) continue;
    const count =
      role === "" || label
        ? find(queries, root, part).length
        : [...things.values()].filter((other) => other.part === part).length;
    const states = count === 1 ? statesOf(element, role) : [];
    if (count === 1 && isText && containers.includes(role)) states.push(text("holds", own));
    seen.parts.push({ n: part, v: { k: "object", f: [{ n: "count", v: { k: "int", t: String(count) } }, ...states] } });
    const control = count === 1 ? controlOf(element, role, part) : undefined;
    if (control) seen.controls.push(control);
  }
  return seen;
}
