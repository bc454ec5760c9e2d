// Draws a sketch: a molecule as a skeletal formula, and any other graph as boxes and lines.

import { svg } from "../dom.js";
import { bearing, distance, midpoint, step } from "../geometry.js";

/** @import { Point } from "../geometry.js" */
/** @import { Sketch } from "./sketch.js" */

/** @typedef {{shapes: SVGElement[], path: string, middle: Point}} Drawn has the line and the point by which an edge is picked */

const { PI } = Math;
const mostColumns = 14;
const columnWidth = 6.6;

/** @param {string} label */
const shortened = (label) => (label.length > mostColumns ? `${label.slice(0, mostColumns - 1)}…` : label);

/** @param {Point[]} points */
const through = (...points) => `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/** @param {string} d */
const stroke = (d, style = "") => svg("path", { d, class: `line ${style}` });

/** @param {Point} tip @param {number} angle */
const arrowhead = (tip, angle) => stroke(`${through(tip, step(tip, angle + 2.75, 8), step(tip, angle - 2.75, 8))}z`, "solid");

/** Returns the pixels to a bond length, which leave room for labels. @param {Sketch} sketch */
export function unitOf({ molecule, directed, nodes, edges }) {
  const columns = (/** @type {{label: string}[]} */ items) => Math.max(0, ...items.map(({ label }) => shortened(label).length));
  return molecule ? 36 : Math.max(56, 24 + columnWidth * (columns(nodes) + columns(edges))) + (directed ? 20 : 0);
}

/** The most bonds of the uncharged atoms on which a slip is likeliest. */
const valences = new Map(Object.entries({ C: 4, N: 3, O: 2, F: 1 }));
const orders = new Map(Object.entries({ single: 1, double: 2, triple: 3, aromatic: 1 }));

/** One rendering, in pixels with y down. */
export class Rendering {
  /** @param {Sketch} sketch @param {number} unit */
  constructor(sketch, unit) {
    this.sketch = sketch;
    this.unit = unit;
    const drawn = sketch.edges.map((edge) => (sketch.molecule ? this.#bond(edge) : this.#arc(edge)));
    /** The middle of each edge, in the terms of the sketch. */
    this.middles = drawn.map(({ middle }) => ({ x: middle.x / unit, y: -middle.y / unit }));
    this.elements = [
      ...drawn.map(({ shapes, path }, i) => svg("g", { "data-edge": i }, svg("path", { class: "reach", d: path }), ...shapes)),
      ...sketch.nodes.map((_, v) => {
        const { x, y } = this.#at(v);
        return svg("g", { "data-node": v, transform: `translate(${x} ${y})` }, ...(sketch.molecule ? this.#atom(v) : this.#box(v)));
      }),
    ];
  }

  /** @param {number} v */
  #at(v) {
    const { x, y } = this.sketch.node(v);
    return { x: x * this.unit, y: -y * this.unit };
  }

  /** @param {number} v */
  #overfull(v) {
    const { label, charge } = this.sketch.node(v);
    return !charge && this.sketch.edgesAt(v).reduce((sum, e) => sum + (orders.get(e.label) ?? 0), 0) > (valences.get(label) ?? 9);
  }

  /** A plain carbon goes without its symbol. @param {number} v */
  #bare(v) {
    const { label, charge, isotope, radical } = this.sketch.node(v);
    return label === "C" && !charge && !isotope && !radical && this.sketch.edgesAt(v).length > 0 && !this.#overfull(v);
  }

  /** @param {number} v */
  #atom(v) {
    const { label, charge = 0, isotope, radical = 0, hydrogens = 0 } = this.sketch.node(v);
    const reach = svg(
      "circle",
      { class: this.#overfull(v) ? "reach overfull" : "reach", r: 11 },
      this.#overfull(v) && svg("title", {}, "Too many bonds"),
    );
    if (this.#bare(v)) return [reach];
    const half = 1 + 4.8 * label.length;
    const out = this.sketch.outward(v);
    const stacked = this.sketch.edgesAt(v).length > 1 && Math.abs(Math.cos(out)) < 0.5;
    const leftwards = !stacked && Math.cos(out) < -0.1;

    const sign = (Math.abs(charge) > 1 ? Math.abs(charge) : "") + (charge > 0 ? "+" : charge < 0 ? "−" : "") + "•".repeat(radical);
    /** Writes the hydrogens if they go here, and then raised text. @param {number} x @param {number} y @param {boolean} here @param {string} raised */
    const write = (x, y, here, raised, anchor = "start") => {
      const [symbol, times] = here && hydrogens > 0 ? ["H", hydrogens > 1 ? String(hydrogens) : ""] : ["", ""];
      const scripts = [svg("tspan", { class: "script", dy: 4 }, times), svg("tspan", { class: "script", dy: times ? -11 : -7 }, raised)];
      return (symbol || raised) && svg("text", { "data-element": label, x, y: y + 5, "text-anchor": anchor }, symbol, ...scripts);
    };
    return [
      reach,
      svg("text", { "data-element": label, y: 5, "text-anchor": "middle" }, label),
      write(-half, 0, leftwards, String(isotope ?? ""), "end"),
      write(half, 0, !leftwards && !stacked, sign),
      write(-5.5, -13 * Math.sign(Math.sin(out)), stacked, ""),
    ];
  }

  /** @param {Wire.Link} edge @returns {Drawn} */
  #bond(edge) {
    const { u, v, label, stereo } = edge;
    const along = bearing(this.#at(u), this.#at(v));
    const [a, b] = [step(this.#at(u), along, this.#bare(u) ? 0 : 10), step(this.#at(v), along, this.#bare(v) ? 0 : -10)];
    const across = (/** @type {Point} */ p, /** @type {number} */ offset) => step(p, along + PI / 2, offset);
    const parallel = (/** @type {number} */ offset, inset = 0) =>
      through(across(step(a, along, inset), offset), across(step(b, along, -inset), offset));
    const drawn = (/** @type {SVGElement[]} */ ...shapes) => ({ shapes, path: through(a, b), middle: midpoint(a, b) });

    if (label === "single" && stereo === "up") return drawn(stroke(`${through(a, across(b, 3), across(b, -3))}z`, "solid"));
    if (label === "single" && stereo === "down") {
      const rung = (/** @type {number} */ i) =>
        [1, -1].map((side) => across(step(a, along, (distance(a, b) * i) / 6), side * (0.5 + i / 2)));
      return drawn(stroke([1, 2, 3, 4, 5, 6].map((i) => through(...rung(i))).join("")));
    }
    if (label === "double" && stereo === "either")
      return drawn(stroke(through(across(a, 3), across(b, -3)) + through(across(a, -3), across(b, 3))));
    if (stereo === "either")
      return drawn(
        stroke(through(...[0, 2, -2, 2, -2, 2, -2, 0].map((side, i) => across(step(a, along, (distance(a, b) * i) / 7), side)))),
      );
    if (label === "dative") return drawn(stroke(parallel(0)), arrowhead(b, along));
    if (label === "triple") return drawn(stroke(parallel(-4) + parallel(0) + parallel(4)));
    if (label === "single") return drawn(stroke(parallel(0)));
    const inside = this.sketch.nextInRing(edge);
    const second = label === "aromatic" ? "dashed" : "";
    if (inside === undefined) return drawn(stroke(parallel(-2.3)), stroke(parallel(2.3), second));
    return drawn(
      stroke(parallel(0)),
      stroke(parallel(5.5 * Math.sign(Math.sin(bearing(this.#at(u), this.#at(inside)) - along)), 3.5), second),
    );
  }

  /** Half the width of a node's box. @param {number} v */
  #half(v) {
    return Math.max(11, 6 + (columnWidth * shortened(this.sketch.node(v).label).length) / 2);
  }

  /** @param {number} v */
  #box(v) {
    const { label } = this.sketch.node(v);
    const half = this.#half(v);
    return [
      svg("rect", { class: "box", x: -half, y: -11, width: 2 * half, height: 22, rx: 11 }, svg("title", {}, label)),
      svg("text", { class: "script", y: 4, "text-anchor": "middle" }, shortened(label)),
    ];
  }

  /** Returns where a line from a node towards a point leaves its box. @param {number} v @param {Point} towards */
  #rim(v, towards) {
    const angle = bearing(this.#at(v), towards);
    return step(this.#at(v), angle, 1 + Math.min(this.#half(v) / Math.abs(Math.cos(angle)), 11 / Math.abs(Math.sin(angle))));
  }

  /** Edges between the same nodes fan out, and loops nest. @param {Wire.Link} edge @returns {Drawn} */
  #arc(edge) {
    const { u, v, label } = edge;
    const bundle = this.sketch.edgesAt(u).filter((e) => e.u + e.v === u + v);
    const [from, to, rank] = [this.#at(u), this.#at(v), bundle.indexOf(edge)];
    const bow = (rank - (bundle.length - 1) / 2) * (u < v ? 34 : -34);
    const [c, d] =
      u === v
        ? [step(from, -PI / 2 - 0.6, 55 + 25 * rank), step(from, -PI / 2 + 0.6, 55 + 25 * rank)]
        : [step(midpoint(from, to), bearing(from, to) + PI / 2, bow), step(midpoint(from, to), bearing(from, to) + PI / 2, bow)];
    const [a, b] = [this.#rim(u, c), this.#rim(v, d)];
    const middle = midpoint(midpoint(midpoint(a, b), midpoint(c, d)), midpoint(c, d));
    const path = `M${a.x} ${a.y}C${c.x} ${c.y} ${d.x} ${d.y} ${b.x} ${b.y}`;
    const caption = svg("text", { class: "script caption", x: middle.x, y: middle.y + 3, "text-anchor": "middle" }, shortened(label));
    return { shapes: [stroke(path, "arc"), ...(this.sketch.directed ? [arrowhead(b, bearing(d, to))] : []), caption], path, middle };
  }
}
