// Small helpers for elements. Whatever the service sends is shown as text, never as markup.

/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(selector: string) => HTMLElement} */
export const element = (selector) => find(selector, HTMLElement);

/** @type {(selector: string) => HTMLButtonElement} */
export const button = (selector) => find(selector, HTMLButtonElement);

/** @type {(selector: string) => HTMLInputElement} */
export const input = (selector) => find(selector, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/**
 * Creates an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
export function shape(tag, attributes = {}, ...children) {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.append(...children);
  return created;
}

/**
 * Sets an element's text, if that has changed: screen readers announce every write.
 * @param {string} selector
 * @param {string} text
 * @returns {HTMLElement}
 */
export function write(selector, text) {
  const target = element(selector);
  if (target.textContent !== text) target.textContent = text;
  return target;
}

/** @type {(selector: string, shown: unknown) => void} */
export function show(selector, shown) {
  element(selector).hidden = !shown;
}

/** @type {WeakMap<Element, string>} */
let filledFrom = new WeakMap();

/**
 * Has every list built again at its next fill.
 * @type {() => void}
 */
export const forgetFills = () => void (filledFrom = new WeakMap());

/**
 * Gives an element the children for a list. While the list stays the same so do they, with their focus and selection.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T, index: number) => Node | Node[]} build
 * @returns {void}
 */
export function fill(parent, items, build) {
  const key = JSON.stringify(items);
  if (filledFrom.get(parent) === key) return;
  filledFrom.set(parent, key);
  parent.replaceChildren(...items.flatMap(build));
}

/** @type {(selector: string, texts: string[]) => void} */
export function fillList(selector, texts) {
  fill(element(selector), texts, (text) => create("li", {}, text));
}

/** @type {(selector: string, submit: () => unknown) => void} */
export function onSubmit(selector, submit) {
  element(selector).addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
