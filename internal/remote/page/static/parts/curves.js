// The losses of training, with a chart for each network.

import { fill, h, svg } from "../dom.js";
import { capitalised, number, rough } from "../format.js";

const [width, height, left, right, top, bottom] = [440, 230, 58, 424, 12, 200];

/** The axis of the loss is logarithmic. @param {string} stage @param {Wire.Progress[]} points */
function chart(stage, points) {
  const validations = points.filter((p, i) => p.validation_loss > 0 && p.validation_loss !== points[i - 1]?.validation_loss);
  const logs = [...points.map((p) => p.loss), ...validations.map((p) => p.validation_loss)].map(Math.log);
  const [low, high] = [Math.min(...logs) - 0.1, Math.max(...logs) + 0.1];
  const steps = Math.max(...points.map((p) => p.done), points.at(-1)?.total ?? 0, 1);
  const x = (/** @type {number} */ step) => left + ((right - left) * step) / steps;
  const y = (/** @type {number} */ loss) => bottom - ((bottom - top) * (Math.log(loss) - low)) / (high - low);
  const ticks = [0, 1, 2, 3].map((i) => Math.exp(low + ((high - low) * i) / 3));
  return h(
    "figure",
    {},
    h(
      "figcaption",
      {},
      h("strong", {}, capitalised(stage)),
      h("span", { class: "key training" }, "training loss"),
      h("span", { class: "key validation" }, "validation loss"),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `The loss of the ${stage}, now ${rough(points.at(-1)?.loss ?? 0)}` },
      ...ticks.flatMap((loss) => [
        svg("path", { class: "rule", d: `M${left} ${y(loss)}H${right}` }),
        svg("text", { x: left - 6, y: y(loss) + 4, "text-anchor": "end" }, loss.toPrecision(2)),
      ]),
      svg("text", { x: left, y: bottom + 20 }, "0"),
      svg("text", { x: right, y: bottom + 20, "text-anchor": "end" }, `${number(steps)} steps`),
      svg("polyline", { class: "training", points: points.map((p) => `${x(p.done)},${y(p.loss)}`).join(" ") }),
      svg("polyline", { class: "validation", points: validations.map((p) => `${x(p.done)},${y(p.validation_loss)}`).join(" ") }),
      ...validations.map((p) => svg("circle", { class: "validation", cx: x(p.done), cy: y(p.validation_loss), r: 2 })),
    ),
  );
}

export class Curves {
  element = h("div", { class: "curves halves" });
  /** @type {Wire.Progress[]} */
  #points = [];
  #frame = 0;

  /** @param {Wire.Progress} progress */
  add(progress) {
    if (!(progress.loss > 0)) return;
    this.#points.push(progress);
    cancelAnimationFrame(this.#frame); // a job that is followed late has all its points at once
    this.#frame = requestAnimationFrame(() => {
      fill(this.element, ...[...Map.groupBy(this.#points, (p) => p.stage)].map(([stage, points]) => chart(stage, points)));
    });
  }
}
