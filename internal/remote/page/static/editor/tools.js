// What each tool of the editor does to a sketch.

import { bearing, step } from "../geometry.js";

/** @import { Point } from "../geometry.js" */
/** @import { Sketch } from "./sketch.js" */

/** @typedef {{at: Point, node?: number, edge?: number}} Target is a node, an edge, or else an empty place */
/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} key
 * @property {string} [path] is its icon, in a square of 24
 * @property {string} [symbol] stands for an icon
 * @property {(sketch: Sketch, target: Target) => number | undefined} [click] returns the node at which to go on
 * @property {(sketch: Sketch, from: Target, to: Target) => number | undefined} [drag]
 */

const { PI } = Math;

/** @param {Sketch} sketch @param {Target} target */
const edgeOf = (sketch, { edge }) => (edge === undefined ? undefined : sketch.edges[edge]);

/** @param {Sketch} sketch @param {Target} target */
const nodeOf = (sketch, { node }) => (node === undefined ? undefined : sketch.node(node));

/** Returns the node at which a drag from u ends. A new bond has the usual length, and turns by 30°. @param {Sketch} sketch @param {number} u @param {Target} to @param {string} label */
function farEnd(sketch, u, to, label) {
  const from = sketch.node(u);
  const snapped = step(from, (Math.round((bearing(from, to.at) * 6) / PI) * PI) / 6);
  return to.node ?? sketch.place(sketch.molecule ? snapped : to.at, label);
}

/** Returns a tool that draws edges. @param {() => string} nodeLabel @param {() => string} edgeLabel @param {string} [stereo] @returns {Required<Pick<Tool, "click" | "drag">>} */
function linking(nodeLabel, edgeLabel, stereo) {
  /** @param {Sketch} sketch @param {number} u @param {number} v */
  const join = (sketch, u, v) => {
    const label = edgeLabel();
    Object.assign(sketch.join(u, v, label) ?? {}, { u, v, label, stereo });
    return v;
  };
  return {
    click(sketch, target) {
      const [edge, label] = [edgeOf(sketch, target), edgeLabel()];
      if (!edge) {
        const u = target.node ?? sketch.place(target.at, nodeLabel());
        return join(sketch, u, sketch.place(sketch.beside(u, label), nodeLabel()));
      }
      const again = sketch.molecule && edge.label === label && edge.stereo === stereo;
      if (again && stereo) [edge.u, edge.v] = [edge.v, edge.u];
      else Object.assign(edge, { label: again && label === "single" ? "double" : label, stereo });
      return undefined;
    },
    drag(sketch, from, to) {
      if (from.edge !== undefined) return undefined;
      const u = from.node ?? sketch.place(from.at, nodeLabel());
      return join(sketch, u, farEnd(sketch, u, to, nodeLabel()));
    },
  };
}

/** Returns a tool that labels nodes, and hangs new ones on by dragging. @param {() => string} nodeLabel @param {() => string} edgeLabel @returns {Pick<Tool, "click" | "drag">} */
function labelling(nodeLabel, edgeLabel) {
  return {
    click(sketch, target) {
      if (target.edge !== undefined) return undefined;
      const v = target.node ?? sketch.place(target.at, nodeLabel());
      Object.assign(sketch.node(v), {
        label: nodeLabel(),
        charge: undefined,
        isotope: undefined,
        radical: undefined,
        hydrogens: undefined,
      });
      return v;
    },
    drag: linking(nodeLabel, edgeLabel).drag,
  };
}

/** @param {string} name @param {string} key @param {string} path @param {string} label @param {string} [stereo] @returns {Tool} */
const bond = (name, key, path, label, stereo) => ({
  name,
  key,
  path,
  ...linking(
    () => "C",
    () => label,
    stereo,
  ),
});

/** @param {string} symbol @param {string} key @returns {Tool} */
const element = (symbol, key = symbol.toLowerCase()) => ({
  name: symbol,
  key,
  symbol,
  ...labelling(
    () => symbol,
    () => "single",
  ),
});

/** A ring is fused to a bond, takes the place of a terminal atom, and hangs from any other. @param {string} name @param {string} key @param {number} size @returns {Tool} */
function ring(name, key, size, aromatic = false) {
  const radius = 0.5 / Math.sin(PI / size);
  const corners = Array.from({ length: size }, (_, i) => step({ x: 12, y: 12.5 }, (2 * PI * i) / size - PI / 2, 9));
  return {
    name,
    key,
    path: `M${corners.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}z${aromatic ? "M12 7l4.8 2.8M16.8 15.2L12 18M7.2 15.2V9.8" : ""}`,
    click(sketch, target) {
      const edge = edgeOf(sketch, target);
      let v = target.node;
      if (edge) sketch.addRing(sketch.centreBeside(edge, size), sketch.node(edge.u), size, aromatic);
      else if (v === undefined) sketch.addRing(target.at, step(target.at, PI / 2, radius), size, aromatic);
      else {
        const degree = sketch.edgesAt(v).length;
        if (degree > 1 || sketch.node(v).label !== "C")
          v =
            linking(
              () => "C",
              () => "single",
            ).click(sketch, target) ?? v;
        sketch.addRing(step(sketch.node(v), sketch.outward(v), radius), sketch.node(v), size, aromatic);
      }
      return v;
    },
  };
}

/** @param {string} name @param {string} key @param {string} symbol @param {number} change @returns {Tool} */
const charge = (name, key, symbol, change) => ({
  name,
  key,
  symbol,
  click(sketch, target) {
    const atom = nodeOf(sketch, target);
    if (atom) atom.charge = (atom.charge ?? 0) + change || undefined;
    return target.node;
  },
});

/** Dragging anything but a node pans the view, which the editor does. @type {Tool} */
export const move = {
  name: "Move",
  key: "m",
  path: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  drag(sketch, from, to) {
    Object.assign(nodeOf(sketch, from) ?? {}, to.at);
    return from.node;
  },
};

/** An erased bond takes along a carbon that it leaves alone. @type {Tool} */
const erase = {
  name: "Erase",
  key: "Delete",
  path: "M9 20h11M9 20l-5-5L14 5l7 7-8 8M9 10l7 7",
  click(sketch, target) {
    const edge = edgeOf(sketch, target);
    if (target.node !== undefined) sketch.removeNode(target.node);
    if (!edge) return undefined;
    sketch.edges = sketch.edges.filter((other) => other !== edge);
    for (const v of sketch.molecule ? [edge.u, edge.v].sort((a, b) => b - a) : []) {
      if (sketch.node(v).label === "C" && sketch.edgesAt(v).length === 0) sketch.removeNode(v);
    }
    return undefined;
  },
};

/** @type {Tool} */
const reverse = {
  name: "Reverse",
  key: "r",
  path: "M4 8h16l-4-4M20 16H4l4 4",
  click(sketch, target) {
    const edge = edgeOf(sketch, target);
    if (edge) [edge.u, edge.v] = [edge.v, edge.u];
    return target.node;
  },
};

/** Returns the tools for molecules, in groups. @param {() => string} other gives the symbol of any other element @returns {Tool[][]} */
export const forMolecules = (other) => [
  [
    bond("Single bond", "1", "M5 18L19 6", "single"),
    bond("Double bond", "2", "M4 16L17 5M7 19.5L20 8.5", "double"),
    bond("Triple bond", "3", "M3 14.5L15 4M6 17.5L18 7M9 20.5L21 10", "triple"),
    bond("Wedge", "w", "M5 19L16 5l3 3zM5 19L17 6l1 1z", "single", "up"),
    bond("Hashed wedge", "h", "M5 18l1 1M8 14l2 2M11 10l3 3M14 6l4 4", "single", "down"),
  ],
  [ring("Benzene", "a", 6, true), ring("Ring of 3", "v", 3), ...[4, 5, 6, 7].map((size) => ring(`Ring of ${size}`, String(size), size))],
  [...["C", "N", "O", "S", "P", "F"].map((symbol) => element(symbol)), element("Cl", "l"), element("Br", "b"), element("I")],
  [charge("Raise the charge", "+", "+", 1), charge("Lower the charge", "-", "−", -1)],
  [move, erase],
  [{ name: "Another element", key: "x", symbol: "X", ...labelling(other, () => "single") }],
];

/** @param {() => string} nodeLabel @param {() => string} edgeLabel @param {boolean} directed @returns {Tool[][]} */
export const forGraphs = (nodeLabel, edgeLabel, directed) => [
  [
    { name: "Edge", key: "e", path: directed ? "M5 19L19 5M11 5h8v8" : "M5 18L19 6", ...linking(nodeLabel, edgeLabel) },
    { name: "Node", key: "n", path: "M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0", ...labelling(nodeLabel, edgeLabel) },
    ...(directed ? [reverse] : []),
  ],
  [move, erase],
];
