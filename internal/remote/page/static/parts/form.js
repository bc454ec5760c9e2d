// Controls whose values are settings in the URL.

import { download } from "../api.js";
import { collection, usualFields } from "../collection.js";
import { button, fill, h } from "../dom.js";
import { go, link } from "../route.js";

/** @import { Attributes, Child } from "../dom.js" */

/** @param {string} label @param {HTMLElement} control */
export const labelled = (label, control, style = "") => h("label", { class: `field ${style}` }, h("span", {}, label), control);

/** @param {string} name @param {Attributes} attributes */
export const input = (name, attributes = {}) =>
  h("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

/** @param {string} name @param {string} placeholder @param {Attributes} attributes */
export const amount = (name, placeholder, attributes = {}) =>
  input(name, { type: "number", min: 0, step: "any", placeholder, ...attributes });

/** The first choice is the default. @param {string} name @param {Record<string, string>} choices */
export const select = (name, choices) =>
  h("select", { name }, ...Object.entries(choices).map(([value, text]) => h("option", { value }, text)));

/** @param {string} name @param {string} label */
export const checkbox = (name, label, value = "1") => h("label", { class: "check" }, h("input", { type: "checkbox", name, value }), label);

/** @param {string} label @param {Child[]} content */
export function menu(label, ...content) {
  const element = h("details", { class: "menu" }, h("summary", {}, label), h("div", {}, ...content));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    element.open = false;
    element.querySelector("summary")?.focus();
  });
  return element;
}

addEventListener("click", (event) => {
  for (const open of document.querySelectorAll("details.menu[open]")) {
    if (!event.composedPath().includes(open) || event.target instanceof HTMLButtonElement) open.removeAttribute("open");
  }
});

/** Calls back whenever the collection has other fields. @param {() => void} update */
function withFields(update) {
  let known = "";
  addEventListener("collection", () => {
    const now = JSON.stringify(collection.fields);
    if (now !== known) update();
    known = now;
  });
}

/** @param {string} name @param {string} none */
export function fieldSelect(name, none) {
  const element = h("select", { name });
  withFields(() => fill(element, h("option", { value: "" }, none), ...collection.fields.map((value) => h("option", { value }, value))));
  return element;
}

/** Chooses further fields for the cards. */
export function shownFields() {
  const list = h("div", { class: "choices" });
  const offered = () => collection.fields.filter((name) => name !== "id" && !usualFields().includes(name));
  withFields(() => fill(list, ...offered().map((name) => checkbox("show", name, name))));
  return menu("Fields", list);
}

export function filterField() {
  const box = input("where", { type: "search" });
  withFields(() => box.setAttribute("placeholder", collection.molecules ? "weight < 300 and rings >= 2" : "nodes > 5 and rings = 0"));
  return labelled("Filter", box, "wide");
}

document.body.append(
  h(
    "datalist",
    { id: "costs" },
    ...["unit", "chem", "node-relabel=0.5,edge-delete=2", "node-vector=1"].map((value) => h("option", { value })),
  ),
);

export const costsField = () => labelled("Costs", input("costs", { list: "costs", placeholder: "unit", size: 9 }));

/** @param {Wire.Request} request */
export function downloadMenu(request) {
  const formats = { ...(collection.molecules && { sdf: "SDF", smiles: "SMILES" }), csv: "CSV", jsonl: "JSON Lines", gexf: "GEXF, zipped" };
  return menu("Download", ...Object.entries(formats).map(([format, name]) => button(name, () => download({ ...request, export: format }))));
}

/** A form that leads to its view. A choice counts at once, and text on Enter. */
export class Settings {
  /** Returns the settings that no named control has. @type {() => import("../route.js").Changes} */
  extra = () => ({});

  /** @param {string} view @param {Child[]} content */
  constructor(view, ...content) {
    this.view = view;
    this.element = h("form", { class: "bar" }, ...content);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      go(this.link());
    });
    this.element.addEventListener("change", ({ target }) => {
      if (target instanceof Element && target.getAttribute("name") && target.matches("select, [list], [type=checkbox]"))
        this.element.requestSubmit();
    });
  }

  #controls() {
    return [...this.element.querySelectorAll("input"), ...this.element.querySelectorAll("select")].filter((control) => control.name);
  }

  /** Returns the link to the view as the form has it, without the defaults. @param {import("../route.js").Changes} changes */
  link(changes = {}) {
    const params = new URLSearchParams();
    for (const control of this.#controls()) {
      const set = control instanceof HTMLSelectElement ? control.selectedIndex > 0 : control.type !== "checkbox" || control.checked;
      if (set && control.value.trim() && !control.disabled) params.append(control.name, control.value);
    }
    return link(this.view, { ...this.extra(), ...changes }, params);
  }

  /** @param {URLSearchParams} params */
  set(params) {
    for (const control of this.#controls()) {
      if (control.type === "checkbox") control.checked = params.has(control.name, control.value);
      else control.value = params.get(control.name) ?? "";
      if (control instanceof HTMLSelectElement) control.selectedIndex = Math.max(control.selectedIndex, 0);
    }
  }

  /** Hides the controls that do not apply. @param {Record<string, boolean>} applies */
  offer(applies) {
    for (const control of this.#controls().filter(({ name }) => Object.hasOwn(applies, name))) {
      control.disabled = !applies[control.name];
      control.closest("label")?.toggleAttribute("hidden", control.disabled);
    }
  }
}
