// The surface of the editor: shows a sketch, and tells what is at a place on it.

import { fill, svg } from "../dom.js";
import { bounds } from "../geometry.js";
import { Rendering, unitOf } from "./render.js";
import { Sketch } from "./sketch.js";

/** @import { Target } from "./tools.js" */

const [width, height, margin] = [400, 320, 30];

export class Canvas {
  element = svg("svg", { class: "canvas", tabindex: 0, role: "application", "aria-label": "Drawing", "aria-describedby": "editor-keys" });
  #rendering = new Rendering(new Sketch({}), 1);
  /** The centre in pixels of the drawing, and how many of those make one of the canvas. */
  #view = { x: 0, y: 0, scale: 1 };

  /** @param {Sketch} sketch */
  draw(sketch, unit = this.#rendering.unit) {
    this.#rendering = new Rendering(sketch, unit);
    fill(this.element, ...this.#rendering.elements);
  }

  /** Draws a sketch so that all of it is seen. @param {Sketch} sketch */
  fit(sketch) {
    const unit = unitOf(sketch);
    const { left, right, low, high } = bounds(sketch.nodes.length > 0 ? sketch.nodes : [{ x: 0, y: 0 }]);
    const scale = Math.max(1, ((right - left) * unit + 3 * margin) / width, ((high - low) * unit + 3 * margin) / height);
    this.draw(sketch, unit);
    this.#look({ x: ((left + right) / 2) * unit, y: (-(low + high) / 2) * unit, scale });
  }

  /** Reports whether a point of the sketch is well within view. @param {import("../geometry.js").Point} at */
  shows({ x, y }) {
    const [view, { unit }] = [this.#view, this.#rendering];
    return (
      Math.abs(x * unit - view.x) < (width * view.scale - margin) / 2 && Math.abs(y * unit + view.y) < (height * view.scale - margin) / 2
    );
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#look({ ...this.#view, scale: this.#view.scale / factor });
  }

  /** Shifts the view so that one point of the sketch comes to where another is. @param {Target} from @param {Target} to */
  pan({ at: from }, { at: to }) {
    const [{ x, y, scale }, { unit }] = [this.#view, this.#rendering];
    this.#look({ x: x + (from.x - to.x) * unit, y: y - (from.y - to.y) * unit, scale });
  }

  /** @param {{x: number, y: number, scale: number}} view */
  #look(view) {
    const [w, h] = [width * view.scale, height * view.scale];
    this.#view = view;
    this.element.setAttribute("viewBox", `${view.x - w / 2} ${view.y - h / 2} ${w} ${h}`);
  }

  /** @returns {Target} */
  centre() {
    return { at: { x: this.#view.x / this.#rendering.unit, y: -this.#view.y / this.#rendering.unit } };
  }

  /** Returns every node and edge. @returns {Target[]} */
  targets() {
    const { sketch, middles } = this.#rendering;
    return [...sketch.nodes.map(({ x, y }, node) => ({ at: { x, y }, node })), ...middles.map((at, edge) => ({ at, edge }))];
  }

  /** @param {PointerEvent} event @returns {Target} */
  targetAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    const group = document.elementFromPoint(clientX, clientY)?.closest("[data-node], [data-edge]");
    const index = (/** @type {string} */ name) => (group?.hasAttribute(name) ? Number(group.getAttribute(name)) : undefined);
    return { at: { x: x / this.#rendering.unit, y: -y / this.#rendering.unit }, node: index("data-node"), edge: index("data-edge") };
  }

  /** Gives a class to some nodes or edges, and takes it from all others. @param {string} style @param {(Partial<Target> | undefined)[]} targets */
  mark(style, ...targets) {
    for (const marked of this.element.querySelectorAll(`.${style}`)) marked.classList.remove(style);
    for (const target of targets) {
      this.element.querySelector(`[data-node="${target?.node}"], [data-edge="${target?.edge}"]`)?.classList.add(style);
    }
  }
}
