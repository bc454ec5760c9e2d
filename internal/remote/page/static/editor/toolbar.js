// The buttons of the editor, and the boxes for labels.

import { fill, h, svg } from "../dom.js";
import { capitalised, tally } from "../format.js";
import { input, labelled } from "../parts/form.js";
import { forGraphs, forMolecules, move } from "./tools.js";

/** @import { Tool } from "./tools.js" */

/** @param {Pick<Tool, "name" | "key" | "path" | "symbol">} look @param {() => unknown} onclick */
export function toolButton({ name, key, path, symbol }, onclick) {
  const icon = symbol ?? svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
  return h(
    "button",
    { type: "button", class: "tool", title: key ? `${name} (${key})` : name, "aria-label": name, "data-element": symbol, onclick },
    icon,
  );
}

export class Toolbar {
  element = h("div", { class: "tools", role: "group", "aria-label": "Tools" });
  tool = move;
  #forMolecules = false;
  /** @type {Map<Tool, HTMLElement>} */
  #buttons = new Map();

  /** Offers the tools for a sketch, and keeps the choice among them. @param {import("./sketch.js").Sketch} sketch */
  offer({ molecule, directed, nodes, edges }) {
    if (molecule && this.#forMolecules) return;
    this.#forMolecules = molecule;
    /** Starts with the commonest label, and chooses a tool when it is used. @param {string} id @param {string} key @param {{label: string}[]} items */
    const labelBox = (id, key, items) => {
      const labels = tally(items.map(({ label }) => label)).map(([label]) => label);
      const box = input("", { list: id, value: labels[0], size: molecule ? 2 : 9, onfocus: () => this.choose(this.withKey(key)) });
      return { box, list: h("datalist", { id }, ...labels.map((value) => h("option", { value }))) };
    };
    const node = molecule
      ? labelBox(
          "node-labels",
          "x",
          ["Si", "B", "Se", "Na", "K"].map((label) => ({ label })),
        )
      : labelBox("node-labels", "n", nodes);
    const edge = labelBox("edge-labels", "e", edges);
    const groups = molecule
      ? forMolecules(() => capitalised(node.box.value.trim().toLowerCase()) || "C")
      : forGraphs(
          () => node.box.value,
          () => edge.box.value,
          directed,
        );
    const earlier = this.#buttons.size > 0 ? this.tool.key : "";
    this.#buttons = new Map(groups.flat().map((tool) => [tool, toolButton(tool, () => this.choose(tool))]));
    const rows = groups.map((group) => h("span", {}, ...group.map((tool) => this.#buttons.get(tool))));
    node.box.ariaLabel = molecule ? "The other element" : null;
    if (molecule) rows.at(-1)?.append(node.box);
    else rows.push(h("span", {}, labelled("Node", node.box), labelled("Edge", edge.box)));
    fill(this.element, ...rows, node.list, edge.list);
    this.choose(this.withKey(earlier) ?? groups[0]?.[0]);
  }

  /** @param {string} key */
  withKey(key) {
    return [...this.#buttons.keys()].find((tool) => tool.key === key);
  }

  /** @param {Tool | undefined} chosen */
  choose(chosen) {
    this.tool = chosen ?? this.tool;
    for (const [tool, button] of this.#buttons) button.ariaPressed = String(tool === this.tool);
  }
}
