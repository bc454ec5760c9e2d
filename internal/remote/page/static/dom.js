// Builds elements. Text only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => unknown)>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/** Replaces the children of an element. @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} label @param {() => unknown} onclick @param {Attributes} attributes */
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

/** @param {Child[]} head @param {Child[][]} rows */
export function table(head, rows) {
  const line = (/** @type {Child[]} */ [first, ...rest]) =>
    h("tr", {}, h("th", { scope: "row" }, first), ...rest.map((c) => h("td", {}, c)));
  return h(
    "table",
    {},
    head.length > 0 && h("thead", {}, h("tr", {}, ...head.map((c) => h("th", {}, c)))),
    h("tbody", {}, ...rows.map(line)),
  );
}

// The server's policy lets no text be parsed as markup but through this one function.
const asIs = { createHTML: (/** @type {string} */ text) => text };
const { trustedTypes } = /** @type {{trustedTypes?: {createPolicy: (name: string, rules: typeof asIs) => typeof asIs}}} */ (globalThis);
const pictures = trustedTypes?.createPolicy("picture", asIs) ?? asIs;

/** Returns a picture that the server has drawn, with its labels escaped. @param {string | undefined} source */
export function picture(source) {
  const root = source && new DOMParser().parseFromString(pictures.createHTML(source), "image/svg+xml").documentElement;
  return h("div", { class: "picture" }, root);
}
