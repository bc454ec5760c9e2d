// Records as cards in a grid.

import { collection, usualFields } from "../collection.js";
import { button, fill, h, picture } from "../dom.js";
import { number } from "../format.js";
import { ofID } from "../query.js";
import { amended, current, go, link, numeric } from "../route.js";

/** @import { Child } from "../dom.js" */

/** Returns what a request must show for cards. @param {URLSearchParams} params @param {string[]} more @returns {Wire.Show} */
export function forCards(params, ...more) {
  const fields = [...usualFields(), ...params.getAll("show"), ...more];
  return { svg: "plain", props: [], fields: fields.filter((name) => name && name !== "id") };
}

/** The record that waits for another to be compared with. */
let picked = "";
const tray = h("div", { class: "floating tray", role: "status", hidden: true });
document.body.append(tray);

/** @param {string} query @param {string} name */
function hold(query, name) {
  picked = query;
  fill(
    tray,
    h("span", {}, "Pick another to compare with ", h("strong", {}, name)),
    button("Cancel", () => hold("", "")),
  ).hidden = !query;
}

/** @param {string} query @param {string} name */
export function compareButton(query, name) {
  return button("Compare", () => {
    const first = picked;
    hold(first ? "" : query, name);
    if (first && first !== query) go(link("compare", { a: first, b: query, costs: current().params.get("costs") ?? "" }));
  });
}

/** @param {string} id */
const searchFrom = (id) => (current().view === "search" ? amended({ q: ofID(id), find: "" }) : link("search", { q: ofID(id) }));

/** @param {string} formula */
const typeset = (formula) =>
  formula.split(/((?<=[A-Za-z])\d+|[+-]\d*$)/).map((part, i) => (i % 2 ? h(/^\d/.test(part) ? "sub" : "sup", {}, part) : part));

/** @param {Wire.Record} record @param {{badges?: Child[], href?: string}} options */
export function card({ id, svg, fields = {} }, { badges = [], href } = {}) {
  const details = link("record", { q: ofID(id) });
  const values = Object.entries(fields).flatMap(([name, value]) => [
    h("dt", { title: name }, name),
    h("dd", { title: value }, ...(name === "formula" ? typeset(value) : [value])),
  ]);
  return h(
    "article",
    { class: "card" },
    h("div", { class: "badges" }, ...badges),
    h("a", { href: href ?? details, tabindex: -1 }, picture(svg)),
    h("h3", {}, h("a", { href: details, title: id }, id)),
    h("dl", {}, ...values),
    h("footer", {}, h("a", { href: searchFrom(id) }, "Search from this"), compareButton(ofID(id), id)),
  );
}

/** @param {HTMLElement[]} cards */
export const grid = (cards, style = "") => h("div", { class: `grid ${style} ${collection.molecules ? "" : "graphs"}` }, ...cards);

/** A picture that has a panel to itself, and can be seen at its full size. @param {string | undefined} source */
export function plate(source) {
  const panel = h("div", { class: "panel large" }, picture(source));
  /** @type {HTMLElement} */
  const toggle = button("Full size", () => toggle.replaceChildren(panel.classList.toggle("actual") ? "Fit" : "Full size"));
  panel.append(toggle);
  return panel;
}

/** The line above a grid. @param {Child} text @param {Child[]} tools */
export const summary = (text, ...tools) => h("div", { class: "summary" }, h("h2", { "aria-live": "polite" }, text), ...tools);

/** @param {URLSearchParams} params */
export const pageOf = (params) => Math.max(1, Math.floor(numeric(params, "page") ?? 1));

/** Goes to the last page in place of one beyond it, and tells whether it did. @param {number} page @param {number} pages */
export function leavesMissing(page, pages) {
  const missing = page > Math.max(pages, 1);
  if (missing) go(amended({ page: pages > 1 ? pages : "" }), true);
  return missing;
}

/** @param {number} page @param {number} pages */
export function pager(page, pages) {
  /** @param {string} text @param {number} to */
  const step = (text, to) => h("a", { class: "button", href: to >= 1 && to <= pages && amended({ page: to }) }, text);
  const where = h("span", {}, `${number(page)} of ${number(pages)}`);
  return pages > 1 && h("div", { class: "pager" }, step("Previous", page - 1), where, step("Next", page + 1));
}
