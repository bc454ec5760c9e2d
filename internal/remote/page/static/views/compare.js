// Two graphs side by side, with the edits between them or what they share.

import { all } from "../api.js";
import { collection } from "../collection.js";
import { button, h, table } from "../dom.js";
import { count, number } from "../format.js";
import { plate, summary } from "../parts/card.js";
import { checkbox, costsField, labelled, Settings, select } from "../parts/form.js";
import { notice, Output } from "../parts/output.js";
import { QueryBox } from "../parts/query-box.js";
import { resolve } from "../query.js";
import { amended, chosen, go, link, numeric } from "../route.js";
import { valuesOf } from "./record.js";

const ways = { edits: "Edits", common: "Common part" };

const output = new Output();
const [first, second] = [new QueryBox("First"), new QueryBox("Second")];
const settings = new Settings(
  "compare",
  labelled("First", first.element, "wide"),
  button("⇄", () => go(settings.link({ a: second.query, b: first.query })), { "aria-label": "Swap", title: "Swap" }),
  labelled("Second", second.element, "wide"),
  h("button", { class: "primary" }, "Compare"),
  labelled("Mark", select("by", ways)),
  costsField(),
  checkbox("connected", "Connected"),
  checkbox("rings", "Whole rings"),
);
settings.extra = () => ({ a: first.query, b: second.query });

/** @param {Wire.Comparison} comparison */
function editTable({ edits = [], edit_costs = [] }) {
  const line = (/** @type {Wire.Edit} */ { op, u, v, from, to }, /** @type {number} */ i) => [
    h("span", { class: `badge ${op.split(" ")[0]}` }, collection.molecules ? op.replace("node", "atom").replace("edge", "bond") : op),
    v < 0 ? String(u) : `${u}${collection.directed ? "→" : "–"}${v}`,
    [from, to].filter(Boolean).join(" → "),
    number(edit_costs[i] ?? 1),
  ];
  return edits.length > 0 && h("div", { class: "panel" }, table(["Edit", "At", "Label", "Cost"], edits.map(line)));
}

/** @param {Wire.Comparison} comparison @param {string[]} queries */
function fieldTable({ a, b }, queries) {
  const [left, right] = [valuesOf(a), valuesOf(b)];
  const rows = [...new Set([...left.keys(), ...right.keys()])].map((name) => {
    const values = [left.get(name) ?? "", right.get(name) ?? ""];
    return [name, ...values.map((value) => h("span", { class: values[0] === values[1] && "faint" }, value))];
  });
  const heads = [a, b].map(({ id }, i) => h("a", { href: link("record", { q: queries[i] }) }, id));
  return h("div", { class: "panel" }, table(["Field", ...heads], rows));
}

/** @param {Wire.Comparison} comparison @param {boolean} common */
function headline({ lower, upper, exact }, common) {
  if (common) return `${count(lower, collection.molecules ? "bond" : "edge")} in common, ${exact ? "proven" : `of up to ${number(upper)}`}`;
  return exact ? `Distance ${number(upper)}, proven` : `Distance between ${number(lower)} and ${number(upper)}`;
}

/** @type {import("../main.js").View} */
export const compare = {
  title: "Compare",
  element: h("div", {}, settings.element, output.element),
  output,
  async show(params, task) {
    const common = chosen(params, "by", ways) === "common";
    settings.set(params);
    settings.offer({ costs: !common, connected: common, rings: common });
    first.query = params.get("a") ?? "";
    second.query = params.get("b") ?? "";
    const queries = [first.query, second.query];
    if (queries.includes("")) return task.show(notice("info", "Name two graphs above, or press Compare on any two cards."));

    const [a, b] = await Promise.all(queries.map((query) => resolve(query, { props: [] }, task.signal)));
    if (!a?.record || !b?.record) throw new Error("a pattern cannot be compared; give an id or a SMILES");
    const timeout = numeric(params, "timeout") ?? 5;
    /** @type {Wire.CompareRequest} */
    const pair = { a: a.input, b: b.input, timeout };
    /** @type {Wire.Request} */
    const request = common
      ? { common: { ...pair, connected: params.has("connected"), whole_rings: params.has("rings") } }
      : { diff: { ...pair, costs: params.get("costs") ?? undefined } };
    for (const { comparison, svg } of await all({ ...request, show: { svg: "pair", fields: collection.fields } }, task.signal)) {
      if (!comparison) continue;
      task.show(
        summary(headline(comparison, common)),
        !comparison.exact &&
          notice(
            "warning",
            "This is the best that was found in time. ",
            h("a", { href: amended({ timeout: 6 * timeout }) }, "Try for longer"),
          ),
        plate(svg),
        h("div", { class: "halves" }, editTable(comparison), fieldTable(comparison, queries)),
      );
    }
  },
};
