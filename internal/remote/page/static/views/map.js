// A map of the collection, coloured by a field.

import { all, records } from "../api.js";
import { collection, counted } from "../collection.js";
import { fill, h } from "../dom.js";
import { bounds } from "../geometry.js";
import { card, forCards, grid, leavesMissing, pageOf, pager, summary } from "../parts/card.js";
import { colour, plain } from "../parts/colours.js";
import { amount, downloadMenu, fieldSelect, filterField, labelled, Settings } from "../parts/form.js";
import { notice, Output } from "../parts/output.js";
import { Scatter } from "../parts/scatter.js";
import { amended, current, go, link, numeric } from "../route.js";

const usualPoints = 3000;
const pageSize = 18;

const output = new Output();
const settings = new Settings(
  "map",
  labelled("Colour by", fieldSelect("colour", "nothing")),
  filterField(),
  labelled("Points, at most", amount("points", String(usualPoints), { min: 1, step: 1 })),
  h("button", { class: "primary" }, "Apply"),
);

/** @param {URLSearchParams} params */
const withColour = (params) => forCards(params, params.get("colour") ?? "");

const preview = new Output();
const scatter = new Scatter(
  ({ id }) =>
    preview.run(async (task) =>
      task.show(...(await records({ get: [id], show: withColour(current().params) }, task.signal)).map((r) => card(r))),
    ),
  (corners) => go(amended({ box: corners.flatMap(({ x, y }) => [x.toFixed(4), y.toFixed(4)]).join("_"), page: "" })),
);
fill(preview.element, h("p", { class: "faint" }, "Point at a dot to see it. Click, or drag a box, to list those in it."));

const [heading, legend, chosen] = [h("div"), h("div", { class: "colours" }), h("div")];
const layout = h(
  "div",
  {},
  heading,
  h("div", { class: "map" }, h("div", { class: "panel" }, scatter.element, legend), preview.element),
  chosen,
);

/** The last map serves every box on it. @type {{key: string, dots: import("../parts/scatter.js").Dot[]} | undefined} */
let kept;

/** @param {Wire.ScanOptions} scan @param {string} field @param {AbortSignal} signal */
async function project(scan, field, signal) {
  const rows = await all({ scan, show: { point: true, props: [], fields: field ? [field] : [] } }, signal);
  const found = rows.flatMap((row) => row.record ?? []);
  const scale = field ? colour(found.map(({ fields = {} }) => Object.values(fields)[0]?.trim() ?? "")) : undefined;
  const basis = rows.some((row) => row.projected === "embeddings")
    ? h("small", {}, " by the model's embeddings")
    : h("small", {}, " by counts of their parts; ", h("a", { href: link("train") }, "a model"), " gives a truer map");
  fill(
    heading,
    summary(
      h(
        "span",
        {},
        `${found.length === scan.sample && found.length < collection.size ? "A sample of " : ""}${counted(found.length)}`,
        basis,
      ),
    ),
  );
  fill(legend, scale && h("strong", {}, field), ...(scale?.legend ?? []));
  return found.map(({ id, point: [x = 0, y = 0] = [] }, i) => ({ id, x, y, colour: scale?.colours[i] ?? plain }));
}

/** @type {import("../main.js").View} */
export const map = {
  title: "Map",
  element: h("div", {}, settings.element, output.element),
  output,
  async show(params, task) {
    settings.set(params);
    /** @type {Wire.ScanOptions} */
    const scan = { where: params.get("where") ?? "", sample: numeric(params, "points") ?? usualPoints };
    const field = params.get("colour") ?? "";
    const key = JSON.stringify([scan, field, collection.version]);
    if (kept?.key !== key) kept = { key, dots: await project(scan, field, task.signal) };
    const { dots } = kept;
    if (dots.length === 0) return task.show(notice("info", "Nothing passes this filter. Loosen it."));

    const [x1 = 0, y1 = 0, x2 = 0, y2] = params.get("box")?.split("_").map(Number) ?? [];
    const box =
      y2 === undefined
        ? []
        : [
            { x: x1, y: y1 },
            { x: x2, y: y2 },
          ];
    task.show(layout);
    scatter.show(dots, box);
    if (box.length === 0) return void fill(chosen);

    const { left, right, low, high } = bounds(box);
    const ids = dots.filter(({ x, y }) => x >= left && x <= right && y >= low && y <= high).map(({ id }) => id);
    const [page, pages] = [pageOf(params), Math.ceil(ids.length / pageSize)];
    if (leavesMissing(page, pages)) return;
    const found = await records({ get: ids.slice((page - 1) * pageSize, page * pageSize), show: withColour(params) }, task.signal);
    const tools = ids.length > 0 ? [pager(page, pages), downloadMenu({ get: ids })] : [];
    fill(chosen, summary(`${counted(ids.length)} in the box`, ...tools), grid(found.map((record) => card(record))));
  },
};
