// A scatter plot on a canvas, on which a point or a box can be chosen by pointer or by keys.

import { h } from "../dom.js";
import { arrows, bounds, distance, least, next } from "../geometry.js";

/** @import { Point } from "../geometry.js" */
/** @typedef {Point & {id: string, colour: string}} Dot */

const margin = 16;
const reach = 14;

export class Scatter {
  #canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Map. The arrow keys move between points, and Enter shows those nearby.",
  });
  #ring = h("div", { class: "ring", hidden: true });
  #frame = h("div", { class: "frame", hidden: true });
  element = h("div", { class: "scatter" }, this.#canvas, this.#ring, this.#frame);
  /** @type {Dot[]} */
  #dots = [];
  /** Two opposite corners, or none. @type {Point[]} */
  #box = [];
  #extent = bounds([]);
  /** To a unit of each axis. */
  #pixels = { x: 1, y: 1 };
  /** @type {Dot | undefined} */
  #cursor;
  #onPoint;

  /** @param {(dot: Dot) => void} onPoint @param {(corners: Point[]) => void} onBox */
  constructor(onPoint, onBox) {
    const canvas = this.#canvas;
    this.#onPoint = onPoint;
    /** @type {Point | undefined} */
    let start;
    const pixel = (/** @type {PointerEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
    const around = (/** @type {Point} */ { x, y }) => [-reach, reach].map((d) => this.#fromPixel({ x: x + d, y: y + d }));
    new ResizeObserver(() => this.#draw()).observe(canvas);

    canvas.addEventListener("pointerdown", (event) => {
      start = pixel(event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const at = pixel(event);
      if (start) return this.#outline([start, at]);
      const near = least(this.#dots, (dot) => distance(this.#toPixel(dot), at));
      if (near && distance(this.#toPixel(near), at) < reach) this.#point(near);
    });
    canvas.addEventListener("pointerup", (event) => {
      const at = pixel(event);
      if (start) onBox(distance(start, at) < 5 ? around(at) : [start, at].map((p) => this.#fromPixel(p)));
      start = undefined;
    });
    canvas.addEventListener("keydown", (event) => {
      const angle = arrows.get(event.key);
      if (event.key === "Enter" && this.#cursor) onBox(around(this.#toPixel(this.#cursor)));
      if (angle === undefined) return;
      event.preventDefault();
      const dot = this.#cursor ? next(this.#dots, this.#cursor, angle) : least(this.#dots, ({ x, y }) => Math.hypot(x, y));
      if (dot) this.#point(dot);
    });
  }

  /** @param {Dot[]} dots @param {Point[]} box */
  show(dots, box) {
    if (dots !== this.#dots) this.#cursor = undefined;
    [this.#dots, this.#box, this.#extent] = [dots, box, bounds(dots)];
    this.#draw();
  }

  /** Each axis fills the canvas. */
  #scale() {
    const { left, right, low, high } = this.#extent;
    return {
      x: (this.#canvas.clientWidth - 2 * margin) / (right - left || 1),
      y: (this.#canvas.clientHeight - 2 * margin) / (high - low || 1),
    };
  }

  /** @param {Point} p */
  #toPixel({ x, y }) {
    return { x: margin + (x - this.#extent.left) * this.#pixels.x, y: margin + (this.#extent.high - y) * this.#pixels.y };
  }

  /** @param {Point} p */
  #fromPixel({ x, y }) {
    return { x: this.#extent.left + (x - margin) / this.#pixels.x, y: this.#extent.high - (y - margin) / this.#pixels.y };
  }

  /** @param {Dot} dot */
  #point(dot) {
    if (dot === this.#cursor) return;
    const { x, y } = this.#toPixel(dot);
    this.#cursor = dot;
    this.#ring.hidden = false;
    this.#ring.style.translate = `${x}px ${y}px`;
    this.#onPoint(dot);
  }

  /** @param {Point[]} corners in pixels */
  #outline(corners) {
    const { left, right, low, high } = bounds(corners);
    this.#frame.hidden = corners.length === 0;
    Object.assign(this.#frame.style, { left: `${left}px`, top: `${low}px`, width: `${right - left}px`, height: `${high - low}px` });
  }

  #draw() {
    const canvas = this.#canvas;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.#pixels = this.#scale();
    const radius = Math.min(Math.max(canvas.clientWidth / 6 / Math.sqrt(this.#dots.length), 1.5), 5.5);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.globalAlpha = 0.8;
    for (const dot of this.#dots) {
      const { x, y } = this.#toPixel(dot);
      pen.fillStyle = dot.colour;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    this.#ring.hidden = true;
    this.#outline(this.#box.map((corner) => this.#toPixel(corner)));
  }
}
