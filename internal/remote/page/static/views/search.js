// A query, typed, drawn or from a file, with its settings and its hits.

import { all } from "../api.js";
import { collection } from "../collection.js";
import { fill, h, picture } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { count } from "../format.js";
import { base64, fileButton } from "../parts/files.js";
import { amount, checkbox, costsField, filterField, input, labelled, menu, Settings, select, shownFields } from "../parts/form.js";
import { notice, Output } from "../parts/output.js";
import { QueryBox } from "../parts/query-box.js";
import { inputOf, ofInput, resolve, split } from "../query.js";
import { go, link } from "../route.js";
import { modes, showMatches, showNearest } from "./hits.js";

const mostQueryBytes = 32 << 20;
const mostQueries = 1000;

const output = new Output();
const box = new QueryBox("Query");
const kinds = { id: "Id", smiles: "SMILES", smarts: "SMARTS" };
const kind = select("", { "": "Detect", ...kinds });
const fileQueries = h("div", { class: "from-file" });
const undrawable = h("div", { class: "panel", hidden: true });
const editor = new Editor(searchDrawing);
const settings = new Settings(
  "search",
  h("div", { class: "bar query" }, box.element, kind, h("button", { class: "primary" }, "Search"), fileButton("Open a file…", searchFile)),
  labelled("Find", select("find", { nearest: "The nearest", containing: "Containing it" })),
  labelled("Mode", select("mode", modes)),
  costsField(),
  filterField(),
  checkbox("stereo", "Stereo counts"),
  menu(
    "More",
    labelled("Hits", amount("k", "12", { min: 1, step: 1 })),
    labelled("Within a distance of", amount("within", "any")),
    labelled("Hits must match the SMARTS", input("matching")),
    labelled("Effort", amount("effort", "1")),
    labelled("Time limit, in seconds", amount("timeout", "none")),
    checkbox("pairs", "Draw the query beside each hit"),
  ),
  shownFields(),
);
kind.ariaLabel = "Read the query as";
kind.addEventListener("change", () => {
  box.query = box.element.value.trim();
  settings.element.requestSubmit();
});
settings.extra = () => ({ q: kind.value && box.query && !split(box.query).kind ? `${kind.value}:${box.query}` : box.query });

/** The query that the editor has, and whether it was drawn there. @type {{query?: string, drawn: boolean}} */
let inEditor = { drawn: false };

/** Each change searches again. A run of them is one step for Back. @param {Wire.LayoutInput} layout */
function searchDrawing(layout) {
  const replace = inEditor.drawn;
  const query = layout.nodes?.length ? ofInput({ layout }) : "";
  inEditor = { query, drawn: true };
  go(settings.link({ q: query }), replace);
}

/** Searches with the first graph of a file, and offers the others. @param {File[]} files */
export function searchFile([file]) {
  output.run(async (task) => {
    if (!file) return;
    if (file.size > mostQueryBytes) throw new Error(`${file.name} is too large for a query; to store it, drop it on Load`);
    /** @type {Wire.RecordInput[]} */
    const read = [{ name: file.name, bytes: await base64(file) }];
    const rows = await all({ read, limit: mostQueries, show: { graph: true, packed: true, props: [] } }, task.signal);
    const found = rows.flatMap((row) => row.record ?? []);
    const bad = rows.flatMap((row) => row.rejected ?? []);
    const choice = h("select", {}, ...found.map(({ id, graph, source }) => h("option", { value: ofInput({ id, graph, source }) }, id)));
    const search = () => go(settings.link({ q: choice.value }));
    choice.addEventListener("change", search);
    fill(
      fileQueries,
      found.length > 1 &&
        labelled(`${found.length === mostQueries ? "The first " : ""}${count(found.length, "query", "queries")} in ${file.name}`, choice),
      bad.length > 0 && notice("warning", `${count(bad.length, "record")} could not be read. The first: ${bad[0]?.message}`),
    );
    search();
  });
}

const sketcher = h(
  "details",
  { class: "sketcher", open: matchMedia("(min-width: 60rem)").matches },
  h("summary", {}, "Draw"),
  editor.element,
);
const columns = h("div", { class: "split" }, h("aside", {}, fileQueries, undrawable, sketcher), output.element);
const element = h("div", {}, settings.element, columns);

// Text of several lines is a file. One line, outside a box, is a query.
addEventListener("paste", (event) => {
  if (!element.isConnected) return;
  const text = event.clipboardData?.getData("text") ?? "";
  const isFile = /\n|^\{/.test(text.trim());
  if (event.target instanceof HTMLInputElement && !(isFile && event.target === box.element)) return;
  event.preventDefault();
  if (isFile) searchFile([new File([text], "pasted")]);
  else if (text.trim()) go(settings.link({ q: text.trim() }));
});

/** Puts a query in the editor, unless it came from there. @param {string} query @param {Wire.LayoutInput | undefined} layout */
function edit(query, layout) {
  if (query === inEditor.query) return;
  inEditor = { query, drawn: false };
  editor.open(layout ?? { molecule: collection.molecules, directed: collection.directed });
  undrawable.hidden = true;
}

/** @param {string} query @param {import("../query.js").Query} resolved @param {AbortSignal} signal */
async function showQuery(query, { kind, input, record }, signal) {
  edit(query, record?.layout);
  if (kind === "json") box.describe(input.id ?? record?.fields?.smiles ?? "");
  if (record?.layout) editor.annotate(record.layout, record.fields ?? {});
  else if (record) {
    const drawn = await resolve(query, { svg: "plain", props: [] }, signal);
    fill(undrawable, picture(drawn.record?.svg), h("p", { class: "faint" }, "This query is too large to edit.")).hidden = false;
  }
}

/** @type {import("../main.js").View} */
export const search = {
  title: "Search",
  element,
  output,

  async show(params, task) {
    const query = params.get("q") ?? "";
    /** @param {boolean} nearest */
    const offer = (nearest) => {
      const forNearest = ["mode", "costs", "within", "effort", "pairs"].map((name) => [name, nearest]);
      settings.offer({
        ...Object.fromEntries(forNearest),
        find: true,
        matching: nearest && collection.molecules,
        stereo: !nearest && collection.molecules,
      });
    };
    settings.set(params);
    offer(params.get("find") !== "containing");
    box.query = query;
    kind.hidden = !collection.molecules;
    columns.classList.toggle("for-graphs", !collection.molecules);
    const drawing = inputOf(query)?.layout;
    if (drawing || !query) edit(query, drawing);
    if (!query) {
      if (!element.contains(document.activeElement)) box.element.focus();
      const browse = h("a", { href: link("") }, "any card");
      return task.show(
        notice("info", "Type or paste a query, drop a file, draw, or start from ", browse, ". Hits follow each change to the drawing."),
      );
    }

    const resolved = await resolve(query, { layout: true, props: [], fields: ["smiles", "formula", "weight"] }, task.signal);
    const nearest = params.get("find") !== "containing" && resolved.kind !== "smarts";
    offer(nearest);
    settings.offer({ find: resolved.kind !== "smarts" });
    kind.options[0]?.replaceChildren(
      Object.entries(kinds)
        .find(([name]) => name === resolved.kind)?.[1]
        .concat(", detected") ?? "Detect",
    );
    await Promise.all([
      nearest ? showNearest(query, resolved, params, task, (mapping) => editor.markLost(mapping)) : showMatches(resolved, params, task),
      showQuery(query, resolved, task.signal),
    ]);
  },
};
