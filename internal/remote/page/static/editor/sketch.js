// A graph with places for its nodes, and the changes that can be made to it. As in the
// protocol's layouts, y is up and a bond is 1 long.

import { bearing, distance, least, midpoint, step } from "../geometry.js";

/** @import { Point } from "../geometry.js" */

const { PI } = Math;

/** Nodes that are nearer than this are one. */
const coincident = 0.3;

export class Sketch {
  /** Copies a layout. @param {Wire.LayoutInput} layout */
  constructor({ molecule = false, directed = false, nodes = [], edges = [] }) {
    this.molecule = molecule;
    this.directed = directed;
    /** @type {Wire.Node[]} */
    this.nodes = nodes.map((node) => ({ label: "", x: 0, y: 0, ...node }));
    /** @type {Wire.Link[]} */
    this.edges = edges.map((edge) => ({ u: 0, v: 0, label: "", ...edge }));
  }

  /** Returns it as a request has it, and as short as can be. @returns {Wire.LayoutInput} */
  layout() {
    const round = (/** @type {number} */ x) => Math.round(x * 100) / 100;
    const nodes = this.nodes.map((node) => ({ ...node, x: round(node.x), y: round(node.y), hydrogens: undefined }));
    return { molecule: this.molecule || undefined, directed: this.directed || undefined, nodes, edges: this.edges };
  }

  /** @param {number} v */
  node(v) {
    const node = this.nodes[v];
    if (!node) throw new RangeError(`the drawing has no node ${v}`);
    return node;
  }

  /** @param {number} v */
  edgesAt(v) {
    return this.edges.filter((e) => e.u === v || e.v === v);
  }

  /** @param {number} v */
  neighbours(v) {
    return this.edgesAt(v).map((e) => e.u + e.v - v);
  }

  /** Returns the node at a point, which is new unless one is there. @param {Point} at @param {string} label */
  place({ x, y }, label) {
    const nearest = least(this.nodes, (node) => distance(node, { x, y }));
    if (nearest && distance(nearest, { x, y }) < coincident) return this.nodes.indexOf(nearest);
    return this.nodes.push({ label, x, y, vector: nearest?.vector }) - 1; // all have a vector, or none
  }

  /** Returns the edge from u to v, which is new unless one is there. Only a directed graph has loops. @param {number} u @param {number} v @param {string} label */
  join(u, v, label) {
    if (u === v && !this.directed) return undefined;
    const same = (/** @type {Wire.Link} */ e) => e.u === u && e.v === v;
    const known = this.edges.find((e) => (this.directed ? same(e) && e.label === label : same(e) || (e.u === v && e.v === u)));
    return known ?? this.edges[this.edges.push({ u, v, label }) - 1];
  }

  /** @param {number} v */
  removeNode(v) {
    const renumber = (/** @type {number} */ w) => (w > v ? w - 1 : w);
    this.nodes.splice(v, 1);
    this.edges = this.edges.filter((e) => e.u !== v && e.v !== v).map((e) => ({ ...e, u: renumber(e.u), v: renumber(e.v) }));
  }

  /** @param {Point} at */
  #crowding(at) {
    return this.nodes.reduce((sum, node) => sum + 1 / (distance(node, at) ** 2 + 0.01), 0);
  }

  /** Returns the middle of the widest gap between the edges of a node. @param {number} v */
  outward(v) {
    const taken = this.neighbours(v).map((w) => bearing(this.node(v), this.node(w)));
    const gaps = taken.sort((a, b) => a - b).map((from, i) => ({ from, width: (taken[i + 1] ?? (taken[0] ?? 0) + 2 * PI) - from }));
    const middle = (/** @type {{from: number, width: number}} */ gap) => gap.from + gap.width / 2;
    const widest = least(gaps, (gap) => 0.01 * this.#crowding(step(this.node(v), middle(gap))) - gap.width);
    return widest ? middle(widest) : PI / 6;
  }

  /** Returns where a new neighbour of v goes. A chain zigzags, unless a bond is triple. @param {number} v @param {string} bond */
  beside(v, bond) {
    const [edges, out] = [this.edgesAt(v), this.outward(v)];
    const bends = edges.length === 1 && bond !== "triple" && edges[0]?.label !== "triple";
    const places = (bends ? [out - PI / 3, out + PI / 3] : [out]).map((angle) => step(this.node(v), angle));
    return least(places, (at) => this.#crowding(at)) ?? this.node(v);
  }

  /** Returns the centre of a ring that is to share an edge, on its emptier side. @param {Wire.Link} edge @param {number} size */
  centreBeside(edge, size) {
    const [a, b] = [this.node(edge.u), this.node(edge.v)];
    const apothem = distance(a, b) / 2 / Math.tan(PI / size);
    const centres = [PI / 2, -PI / 2].map((turn) => step(midpoint(a, b), bearing(a, b) + turn, apothem));
    return least(centres, (at) => this.#crowding(at)) ?? a;
  }

  /** Adds a ring of carbons. If it is aromatic, each atom that can get a double bond does. @param {Point} centre @param {Point} corner @param {number} size @param {boolean} aromatic */
  addRing(centre, corner, size, aromatic) {
    const corners = Array.from({ length: size }, (_, i) =>
      step(centre, bearing(centre, corner) + (2 * PI * i) / size, distance(centre, corner)),
    );
    const atoms = corners.map((at) => this.place(at, "C"));
    const known = new Set(this.edges);
    const bonds = atoms.flatMap((v, i) => this.join(v, atoms[(i + 1) % size] ?? v, "single") ?? []);
    const free = (/** @type {number} */ v) => this.edgesAt(v).every((e) => e.label === "single");
    if (!aromatic) return;
    const start = bonds.findIndex((bond) => known.has(bond) && free(bond.u) && free(bond.v));
    const first = start >= 0 ? start : bonds.findLastIndex((bond) => known.has(bond)) + 1;
    for (const bond of [...bonds.slice(first), ...bonds.slice(0, first)]) {
      if (free(bond.u) && free(bond.v)) bond.label = "double";
    }
  }

  /** Returns the node after u on the shortest ring through an edge, if there is one. @param {Wire.Link} edge */
  nextInRing({ u, v }) {
    const reached = new Set([v]);
    for (const w of reached) {
      const around = this.neighbours(w);
      if (w !== v && around.includes(u)) return w;
      for (const x of around) if (x !== u) reached.add(x);
    }
    return undefined;
  }
}
