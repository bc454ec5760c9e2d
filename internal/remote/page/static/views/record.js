// One record, with all its fields.

import { collection } from "../collection.js";
import { h, table } from "../dom.js";
import { compareButton, plate, summary } from "../parts/card.js";
import { downloadMenu } from "../parts/form.js";
import { Output } from "../parts/output.js";
import { resolve } from "../query.js";
import { link } from "../route.js";

const output = new Output();

/** Returns the computed fields of a record, and then its properties. @param {Wire.Record} record */
export function valuesOf({ fields = {}, props = {} }) {
  const computed = Object.entries(fields).filter(([name]) => name !== "id" && !Object.hasOwn(props, name));
  computed.sort(([a], [b]) => collection.fields.indexOf(a) - collection.fields.indexOf(b));
  return new Map([...computed, ...Object.entries(props)]);
}

/** @type {import("../main.js").View} */
export const record = {
  title: "Record",
  element: output.element,
  output,
  async show(params, task) {
    const q = params.get("q") ?? "";
    const { input, record } = await resolve(q, { svg: "plain", fields: collection.fields }, task.signal);
    if (!record) throw new Error("a pattern is no record; search with it");
    task.show(
      summary(
        record.id,
        h("a", { class: "button primary", href: link("search", { q }) }, "Search from this"),
        h("a", { class: "button", href: link("search", { q, find: "containing" }) }, "Find as a part"),
        compareButton(q, record.id),
        downloadMenu({ read: [input] }),
      ),
      h("div", { class: "halves" }, plate(record.svg), h("div", { class: "panel" }, table([], [...valuesOf(record)]))),
    );
  },
};
