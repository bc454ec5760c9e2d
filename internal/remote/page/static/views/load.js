// Loads files, and says what became of their records.

import { checkWritable, jobs } from "../api.js";
import { collection } from "../collection.js";
import { h, table } from "../dom.js";
import { count, number } from "../format.js";
import { fileButton } from "../parts/files.js";
import { checkbox, input, labelled, select } from "../parts/form.js";
import { JobPanel, startedAt } from "../parts/job.js";
import { notice, Output } from "../parts/output.js";
import { link } from "../route.js";

const mostRemarks = 500;
const latestLoads = 5;
const formats = ["sdf", "smiles", "csv", "gexf", "graphml", "gxl", "dot", "tve", "jsonl"];

const schema = h(
  "fieldset",
  {},
  h("legend", {}, "The first load fixes these for the database"),
  checkbox("parent", "Compare parents, without counter-ions and solvent"),
  checkbox("standardize", "One graph for resonance forms and salts"),
  checkbox("as_drawn", "Keep bonds as drawn"),
  checkbox("directed", "Count direction, self-loops and parallel edges"),
  h(
    "div",
    { class: "bar" },
    labelled("Node label", input("node_label", { placeholder: "detect" })),
    labelled("Edge label", input("edge_label", { placeholder: "detect" })),
    labelled("Node vector", input("node_vector", { placeholder: "none, or x,y" })),
  ),
);
const options = h(
  "form",
  { class: "halves" },
  h(
    "fieldset",
    {},
    h("legend", {}, "Reading"),
    checkbox("replace", "Overwrite different records that have the same ids"),
    checkbox("strict", "Stop at the first bad record"),
    checkbox("whole_names", "Keep the blanks in a name that follows a SMILES"),
    h(
      "div",
      { class: "bar" },
      labelled("Id field", input("id_field", { placeholder: "detect" })),
      labelled("SMILES column", input("smiles_field", { placeholder: "detect" })),
      labelled("Format", select("format", { "": "detect", ...Object.fromEntries(formats.map((name) => [name, name])) })),
    ),
  ),
  schema,
);

/** @returns {Wire.LoadRequest} */
function chosenOptions() {
  const data = new FormData(options);
  const text = (/** @type {string} */ name) => String(data.get(name) ?? "").trim();
  return {
    replace: data.has("replace"),
    strict: data.has("strict"),
    whole_names: data.has("whole_names"),
    parent: data.has("parent"),
    standardize: data.has("standardize"),
    as_drawn: data.has("as_drawn"),
    directed: data.has("directed"),
    id_field: text("id_field"),
    smiles_field: text("smiles_field"),
    format: text("format"),
    node_label: text("node_label"),
    edge_label: text("edge_label"),
    node_vector: text("node_vector"),
  };
}

/** @param {Wire.LoadReport} report */
function verdict({ read, stored, unchanged, rejected, renamed, notes }) {
  const counts = `Read ${count(read, "record")}: ${number(stored)} stored, ${number(unchanged)} unchanged, ${number(rejected)} rejected. `;
  const lost = [count(notes.directed, "direction"), count(notes.parallel, "parallel edge"), count(notes.self_loops, "self-loop")];
  return [
    h("p", { role: "status" }, h("strong", {}, counts), stored + unchanged > 0 && h("a", { href: link("") }, "Browse the collection")),
    ...[
      renamed > 0 && `${count(renamed, "record")} got another id. To choose them, name a field for the ids.`,
      notes.directed + notes.parallel + notes.self_loops > 0 && `Distances ignore ${lost.join(", ")}. A new database can count them.`,
      rejected + renamed > mostRemarks && `Only the first ${mostRemarks} are listed. The shell's load command lists all.`,
      ...(notes.warnings ?? []),
    ].flatMap((text) => (text ? notice("warning", text) : [])),
  ];
}

/** @type {JobPanel[]} */
const panels = [];
const loads = h("div");

/** @param {string} title */
function newPanel(title) {
  const remarks = table(["Where", "What happened"], []);
  const list = h("div", { class: "remarks", tabindex: 0 }, remarks);
  const panel = new JobPanel(title, "What it had stored stays.", ({ rejected, renamed, name, load }, body) => {
    if (load) body.prepend(...verdict(load));
    if (!(rejected || renamed) || remarks.rows.length > mostRemarks) return;
    const place = rejected?.line ? `line ${rejected.line}` : `record ${(rejected?.record ?? 0) + 1}`;
    const cells = rejected
      ? [`${rejected.file?.replace(/^upload\//, "") ?? title}, ${place}`, `Rejected: ${rejected.reason ?? rejected.message}`]
      : [name, `Stored as ${renamed}`];
    remarks.tBodies[0]?.append(h("tr", {}, ...cells.map((text) => h("td", {}, text))));
    if (!list.parentNode) body.append(list);
  });
  panels.push(panel);
  loads.prepend(panel.element);
  return panel;
}

/** @param {File[]} files */
export function loadFiles(files) {
  const [first] = files;
  if (first) newPanel(files.length > 1 ? count(files.length, "file") : first.name).start({ load: chosenOptions() }, files);
  else loads.prepend(notice("warning", "That folder has no files."));
}

const output = new Output();
const heading = h("h2");
const zone = h(
  "div",
  { class: "dropzone" },
  heading,
  h(
    "p",
    { class: "faint" },
    "SDF, SMILES, CSV, GEXF, GraphML, GXL, DOT, JSON Lines or a TU set; plain, compressed, zipped or in a folder.",
  ),
  fileButton("Choose files…", loadFiles, { multiple: true, primary: true }),
);
const disclosure = h("details", { class: "options" }, h("summary", {}, "Options"), options);

addEventListener("collection", () => {
  heading.textContent = collection.size === 0 ? "The database is empty. Drop files here to load them." : "Drop files here to load them.";
  schema.hidden = schema.disabled = collection.size > 0;
  disclosure.open = collection.size === 0 || (disclosure.open && panels.length === 0);
});

/** @type {import("../main.js").View} */
export const load = {
  title: "Load",
  element: h("div", { class: "narrow" }, output.element, loads),
  output,
  async show(_, task) {
    await checkWritable(task.signal);
    task.show(zone, disclosure);
    const all = (await jobs(task.signal)).filter((job) => job.kind === "load");
    for (const job of all.filter(({ state }, i) => state === "running" || i >= all.length - latestLoads)) {
      const known = panels.some(({ id, element }) => id === job.id || (id === "" && element.ariaBusy === "true"));
      if (!known) newPanel(`The load of ${startedAt(job)}`).follow(job.id);
    }
  },
};
