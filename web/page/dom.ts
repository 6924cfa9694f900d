// Small helpers for the document. Text from a file only ever becomes text nodes.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", action);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(
  className: string,
  action: (event: MouseEvent) => unknown,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const element = make("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** A message of the library, as a sentence in which the parts between backticks are code. */
export function sentence(text: string): (Node | string)[] {
  const parts = text
    .replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1))
    .split(/`([^`]*)`/);
  return parts.map((part, index) => (index % 2 ? make("code", "", part) : part));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Marks one element of a list as the chosen one, and scrolls the list, but not the page, to it. */
export function choose(list: HTMLElement, chosen: Element | null | undefined): void {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!chosen) return;
  chosen.setAttribute("aria-current", "true");
  scrollWithin(list, chosen);
}

export function scrollWithin(box: HTMLElement, element: Element): void {
  const inner = element.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
}
