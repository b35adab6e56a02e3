// Builds nodes. A string always becomes a text node, which keeps a module's text from being read as markup.

export type Child = Node | string | false | null | undefined;

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...present(children));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

export function button(label: string, title: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return html("button", { type: "button", title, className, onclick }, label);
}

export function problem(error: unknown): HTMLElement {
  return html("p", { className: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));
}

export const count = (number: number) => number.toLocaleString("en");
