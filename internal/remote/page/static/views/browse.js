// The collection, filtered and sorted, a page of drawings at a time.

import { all } from "../api.js";
import { counted } from "../collection.js";
import { h } from "../dom.js";
import { card, forCards, grid, leavesMissing, pageOf, pager, summary } from "../parts/card.js";
import { checkbox, downloadMenu, fieldSelect, filterField, labelled, Settings, shownFields } from "../parts/form.js";
import { notice, Output } from "../parts/output.js";
import { amended } from "../route.js";

const pageSize = 30;

const output = new Output();
const settings = new Settings(
  "",
  filterField(),
  h("button", { class: "primary" }, "Apply"),
  labelled("Sort by", fieldSelect("sort", "order of loading")),
  checkbox("descending", "Descending"),
  shownFields(),
);

/** @type {import("../main.js").View} */
export const browse = {
  title: "Browse",
  element: h("div", {}, settings.element, output.element),
  output,
  async show(params, task) {
    const [where, sort, page] = [params.get("where") ?? "", params.get("sort") ?? "", pageOf(params)];
    settings.set(params);
    settings.offer({ descending: sort !== "" });
    /** @type {Wire.ScanOptions} */
    const scan = { where, sort, descending: sort !== "" && params.has("descending") };
    const rows = await all(
      { scan: { ...scan, offset: (page - 1) * pageSize, limit: pageSize }, show: forCards(params, sort) },
      task.signal,
    );
    const total = rows.find((row) => row.count !== undefined)?.count ?? 0;
    const pages = Math.ceil(total / pageSize);
    if (leavesMissing(page, pages)) return;
    if (total === 0) {
      return task.show(
        notice(
          "info",
          "Nothing passes this filter. Loosen it, or ",
          h("a", { href: amended({ where: "", page: "" }) }, "show everything"),
          ".",
        ),
      );
    }
    task.show(
      summary(counted(total) + (where && " with that filter"), pager(page, pages), downloadMenu({ scan })),
      grid(rows.flatMap((row) => (row.record ? card(row.record) : []))),
      pager(page, pages),
    );
  },
};
