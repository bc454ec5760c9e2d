// The structure editor: turns pointer and keys into changes of a sketch, and can undo them.

import { records } from "../api.js";
import { h } from "../dom.js";
import { capitalised, count } from "../format.js";
import { arrows, distance, least, next } from "../geometry.js";
import { Canvas } from "./canvas.js";
import { Sketch } from "./sketch.js";
import { Toolbar, toolButton } from "./toolbar.js";
import { move } from "./tools.js";

/** @import { Target, Tool } from "./tools.js" */

const keys =
  "Click to use a tool, or drag to draw. Or point with the mouse or the arrow keys, and press the key that a tool's tip names. " +
  "Enter uses the chosen tool, and J at two nodes joins them.";

const same = (/** @type {Sketch} */ a, /** @type {Sketch} */ b) => JSON.stringify(a.layout()) === JSON.stringify(b.layout());

export class Editor {
  #canvas = new Canvas();
  #toolbar = new Toolbar();
  #facts = h("span", { class: "facts", role: "status" });
  #spoken = h("span", { class: "unseen", "aria-live": "polite" });
  #sketch = new Sketch({});
  /** @type {Sketch[]} */
  #past = [];
  /** @type {Sketch[]} */
  #future = [];
  /** What the keys act on. @type {Target | undefined} */
  #cursor;
  /** The first of two nodes to join. @type {Target | undefined} */
  #anchor;
  /** @type {{from: Target, dragging: boolean} | undefined} */
  #gesture;
  /** Pointing at a node takes the keys from a box, but not while text is being typed there. */
  #inMidText = false;
  #undo = toolButton({ name: "Undo", key: "Ctrl+Z", path: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4" }, () =>
    this.#travel(this.#past, this.#future),
  );
  #redo = toolButton({ name: "Redo", key: "Ctrl+Y", path: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4" }, () =>
    this.#travel(this.#future, this.#past),
  );
  #changed;

  /** @param {(layout: Wire.LayoutInput) => void} changed */
  constructor(changed) {
    this.#changed = changed;
    const surface = this.#canvas.element;
    const commands = [
      this.#undo,
      this.#redo,
      toolButton({ name: "Tidy", key: "t", symbol: "Tidy" }, () => this.#tidy()),
      toolButton({ name: "Clear", key: "", symbol: "Clear" }, () =>
        this.#commit(new Sketch({ ...this.#sketch, nodes: [], edges: [] }), true),
      ),
      toolButton({ name: "Zoom out", key: "", path: "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M15 15l5 5M7 10h6" }, () =>
        this.#canvas.zoom(0.75),
      ),
      toolButton({ name: "Zoom in", key: "", path: "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M15 15l5 5M7 10h6M10 7v6" }, () =>
        this.#canvas.zoom(1 / 0.75),
      ),
    ];
    this.element = h(
      "div",
      { class: "editor" },
      this.#toolbar.element,
      surface,
      h("div", { class: "tools" }, this.#facts, h("span", {}, ...commands)),
      h("p", { id: "editor-keys", class: "faint" }, keys),
      this.#spoken,
    );
    surface.addEventListener("pointerdown", (event) => this.#press(event));
    surface.addEventListener("pointermove", (event) => this.#glide(event));
    surface.addEventListener("pointerup", (event) => this.#release(event));
    surface.addEventListener("pointerleave", () => this.#point(undefined));
    surface.addEventListener("pointercancel", () => this.#show(this.#sketch));
    addEventListener("keydown", (event) => {
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      this.#inMidText = typing && event.key !== "Enter";
      const meant = !typing && (this.element.contains(document.activeElement) || surface.matches(":hover"));
      if (meant && this.#key(event)) event.preventDefault();
    });
  }

  /** Starts anew from a layout. @param {Wire.LayoutInput} layout */
  open(layout) {
    const sketch = new Sketch(layout);
    [this.#past, this.#future, this.#cursor] = [[], [], undefined];
    this.#toolbar.offer(sketch);
    this.#show(sketch, true);
  }

  /** Takes what the server has found out about the drawing. @param {Wire.Layout} layout @param {Record<string, string>} fields */
  annotate({ nodes = [] }, { formula, weight }) {
    const sketch = this.#sketch;
    if (!sketch.molecule || this.#gesture?.dragging) return;
    if (formula) this.#facts.textContent = weight ? `${formula} · ${weight}` : formula; // a wildcard has no weight
    if (nodes.length !== sketch.nodes.length) return; // it has left out hydrogens, or counter-ions
    if (nodes.every(({ hydrogens }, v) => hydrogens === sketch.node(v).hydrogens)) return;
    for (const [v, { hydrogens }] of nodes.entries()) sketch.node(v).hydrogens = hydrogens;
    this.#canvas.draw(sketch);
    this.#canvas.mark("cursor", this.#cursor);
    this.#canvas.mark("anchor", this.#anchor);
  }

  /** Marks some nodes as deleted, if the sketch has as many as the mapping. @param {number[]} mapping gives -1 for those */
  markLost(mapping) {
    const lost = mapping.length === this.#sketch.nodes.length ? mapping.flatMap((image, node) => (image < 0 ? { node } : [])) : [];
    this.#canvas.mark("lost", ...lost);
  }

  /** @param {Sketch} sketch */
  #show(sketch, fit = false) {
    const escapes = sketch.nodes.slice(this.#sketch.nodes.length).some((node) => !this.#canvas.shows(node));
    [this.#sketch, this.#gesture, this.#anchor] = [sketch, undefined, undefined];
    if (fit || escapes) this.#canvas.fit(sketch);
    else this.#canvas.draw(sketch);
    this.#undo.disabled = this.#past.length === 0;
    this.#redo.disabled = this.#future.length === 0;
    const [node, edge] = sketch.molecule ? ["atom", "bond"] : ["node", "edge"];
    this.#facts.textContent = `${count(sketch.nodes.length, node)}, ${count(sketch.edges.length, edge)}`;
  }

  /** @param {Sketch} sketch */
  #commit(sketch, fit = false) {
    if (same(sketch, this.#sketch)) return this.#show(this.#sketch, fit);
    this.#past.push(this.#sketch);
    this.#future = [];
    this.#show(sketch, fit);
    if (fit) this.#point(undefined);
    this.#changed(sketch.layout());
  }

  /** @param {Sketch[]} from @param {Sketch[]} to */
  #travel(from, to) {
    const sketch = from.pop();
    if (!sketch) return;
    to.push(this.#sketch);
    this.#show(sketch, !sketch.nodes.every((node) => this.#canvas.shows(node)));
    this.#point(undefined);
    this.#changed(sketch.layout());
  }

  async #tidy() {
    const sketch = this.#sketch;
    if (sketch.nodes.length === 0) return;
    try {
      const [record] = await records({ read: [{ layout: sketch.layout() }], show: { layout: true } });
      if (record?.layout && sketch === this.#sketch) this.#commit(new Sketch(record.layout), true);
    } catch (error) {
      this.#facts.textContent = `Cannot tidy: ${error instanceof Error ? error.message : error}`;
    }
  }

  /** Uses a tool on one target, or from one to another. @param {Tool} tool @param {Target} from @param {Target} [to] */
  #use(tool, from, to) {
    const draft = new Sketch(this.#sketch);
    const node = to ? tool.drag?.(draft, from, to) : tool.click?.(draft, from);
    this.#commit(draft);
    const targets = this.#canvas.targets();
    this.#point(node === undefined ? least(targets, ({ at }) => distance(at, from.at)) : targets[node]);
  }

  /** @param {Target | undefined} target */
  #point(target) {
    this.#cursor = target?.node === undefined && target?.edge === undefined ? undefined : target;
    this.#canvas.mark("cursor", this.#cursor);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    this.#gesture = { from: this.#canvas.targetAt(event), dragging: false };
    this.#canvas.element.setPointerCapture(event.pointerId);
  }

  /** A drag shows its outcome, whose new nodes are no targets. @param {PointerEvent} event @returns {Target} */
  #targetAt(event) {
    const { at, node, edge } = this.#canvas.targetAt(event);
    return this.#gesture ? { at, node: node !== undefined && node < this.#sketch.nodes.length ? node : undefined } : { at, node, edge };
  }

  /** @param {PointerEvent} event */
  #glide(event) {
    const [gesture, to, { tool }] = [this.#gesture, this.#targetAt(event), this.#toolbar];
    if (!gesture) {
      this.#point(to);
      if (this.#cursor && !this.#inMidText) this.#canvas.element.focus({ preventScroll: true });
      return;
    }
    gesture.dragging ||= tool.drag !== undefined && distance(gesture.from.at, to.at) > (tool === move ? 0.05 : 0.35);
    if (!gesture.dragging) return;
    if (tool === move && gesture.from.node === undefined) return this.#canvas.pan(gesture.from, to);
    const draft = new Sketch(this.#sketch);
    tool.drag?.(draft, gesture.from, to);
    this.#canvas.draw(draft);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#gesture) return;
    const { from, dragging } = this.#gesture;
    this.#use(this.#toolbar.tool, from, dragging ? this.#targetAt(event) : undefined);
    this.#point(this.#targetAt(event));
  }

  /** Moves the cursor, and says where it is. @param {number} angle */
  #walk(angle) {
    const targets = this.#canvas.targets().map((target) => ({ ...target, ...target.at }));
    const from = targets.find(({ node, edge }) => node === this.#cursor?.node && edge === this.#cursor?.edge);
    const to = from ? (next(targets, from, angle) ?? from) : targets[0];
    if (!to) return;
    this.#point(to);
    if (!this.#canvas.shows(to)) this.#canvas.pan(to, this.#canvas.centre());
    const name = (/** @type {number} */ v) => `${this.#sketch.node(v).label} ${v}`;
    const edge = to.edge === undefined ? undefined : this.#sketch.edges[to.edge];
    this.#spoken.textContent = edge ? `${capitalised(edge.label)} from ${name(edge.u)} to ${name(edge.v)}` : name(to.node ?? 0);
  }

  /** @param {Target} target */
  #join(target) {
    const tool = this.#toolbar.withKey(this.#sketch.molecule ? "1" : "e");
    if (this.#anchor && tool) return this.#use(tool, this.#anchor, target);
    this.#anchor = target;
    this.#canvas.mark("anchor", target);
  }

  /** Reports whether the key was one of the editor's. @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key === "Backspace" ? "Delete" : event.key.replace(/^.$/, (letter) => letter.toLowerCase());
    const [angle, tool, onSurface] = [arrows.get(key), this.#toolbar.withKey(key), event.target === this.#canvas.element];
    const target = this.#cursor ?? (this.#sketch.nodes.length === 0 ? this.#canvas.centre() : undefined);
    if (event.ctrlKey || event.metaKey) {
      if (key === "y" || (key === "z" && event.shiftKey)) this.#redo.click();
      else if (key === "z") this.#undo.click();
      return key === "y" || key === "z";
    }
    if (event.altKey) return false;
    if (tool?.click && target) this.#use(tool, target);
    else if (tool) this.#toolbar.choose(tool);
    else if (onSurface && angle !== undefined) this.#walk(angle);
    else if (onSurface && target && (key === "Enter" || key === " ")) this.#use(this.#toolbar.tool, target);
    else if (key === "j" && target?.node !== undefined) this.#join(target);
    else if (key === "t") this.#tidy();
    else return false;
    return true;
  }
}
