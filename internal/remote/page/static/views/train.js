// The model: trains one with its curve, imports one, or saves it.

import { checkWritable, download, fetchBuiltinModel, hasBuiltinModel, jobs } from "../api.js";
import { collection } from "../collection.js";
import { button, fill, h, table } from "../dom.js";
import { count, duration, rough } from "../format.js";
import { Curves } from "../parts/curves.js";
import { fileButton } from "../parts/files.js";
import { amount, costsField, labelled } from "../parts/form.js";
import { JobPanel, startedAt } from "../parts/job.js";
import { notice, Output } from "../parts/output.js";

const kept = "The model is as it was.";

const output = new Output();
const state = h("div", { class: "summary" });
const latest = h("div");
/** @type {JobPanel | undefined} */
let panel;

const whyUnjudged = new Map([
  ["similarity", "it learned a similarity of your own"],
  ["time", "there was no time left; allow more seconds"],
  ["graphs", "there are too few graphs"],
]);

/** Says whether the default search gains by the model. @param {Wire.TrainReport} report */
function judgement({ verdict, unjudged }) {
  if (unjudged || !verdict) {
    const why = whyUnjudged.get(unjudged ?? "") ?? "that failed";
    return notice("info", `Only the fast mode and the map use the model. It was not judged, since ${why}.`);
  }
  const percent = (/** @type {number} */ share) => `${rough(100 * share)}%`;
  const figures =
    `On ${count(verdict.queries, "held-out query", "held-out queries")} the default search finds ${percent(verdict.with)} of the ten nearest ` +
    `with it and ${percent(verdict.without)} without, for ${rough(verdict.work)} times the solver's work.`;
  return notice(
    "info",
    verdict.helps ? `The model helps. ${figures}` : `The model was not shown to help, so only the fast mode and the map use it. ${figures}`,
  );
}

/** Warns if the fast mode now ranks worse than another way did. @param {Wire.TrainReport} report */
function setback({ recall, previous_recall = 0, student, baseline_mse }) {
  if (baseline_mse && student.mse >= baseline_mse) {
    return notice("warning", "The model's estimates are worse than a constant. Train for longer, or import a model.");
  }
  const [wl = 0, fast = 1] = recall?.rows?.map((row) => row.recall) ?? [];
  const rival = previous_recall > wl ? "the model that was replaced" : "the mode wl";
  const worse = fast < Math.max(wl, previous_recall) - 0.01;
  return worse && notice("warning", `The fast mode now ranks worse than ${rival}. Train for longer, or import a model.`);
}

/** @param {Wire.TrainReport} report */
function outcome(report) {
  const { train_pairs, validation_pairs, teacher, student, recall } = report;
  const metrics = Object.entries({ Teacher: teacher, Student: student }).map(([name, m]) => [
    name,
    ...[m.mse, m.spearman, m.kendall, m.precision_at10].map(rough),
  ]);
  const recalls = recall?.rows?.map((row) => [row.mode, rough(row.recall), duration(row.time)]);
  return [
    h(
      "p",
      { role: "status" },
      h("strong", {}, `Trained on ${count(train_pairs, "pair")}, and judged on ${count(validation_pairs, "other")}.`),
    ),
    h("div", {}, judgement(report), setback(report)),
    h(
      "div",
      { class: "halves" },
      table(["Network", "Squared error", "Spearman", "Kendall", "Precision at 10"], metrics),
      recalls && table(["Mode", `Recall at ${recall?.k}`, "Time"], recalls),
    ),
  ];
}

/** @param {JobPanel} next */
function open(next) {
  panel = next;
  fill(latest, next.element);
  return next;
}

/** @param {string} title */
function training(title) {
  const curves = new Curves();
  const job = new JobPanel(title, kept, ({ progress, train }, body) => {
    if (progress) curves.add(progress);
    if (train) body.append(...outcome(train));
  });
  job.body.append(curves.element);
  return open(job);
}

/** @param {File[]} files */
async function importModel(files) {
  const before = collection.model?.generation;
  const job = open(new JobPanel(files[0]?.name ?? "", kept, () => {}));
  await job.start({ import_model: true }, files);
  if (collection.model?.generation !== before) job.body.append(h("p", { role: "status" }, "Every graph is now embedded with this model."));
}

const useBuiltin = button("Use the built-in model", () => output.run(async () => void importModel([await fetchBuiltinModel()])), {
  hidden: true,
});
const budget = amount("budget", "as needed");
const form = h(
  "form",
  { class: "bar" },
  labelled("Seconds, at most", budget),
  costsField(),
  h("button", { class: "primary" }, "Train"),
  useBuiltin,
  fileButton("Import a model…", importModel),
);
budget.value = "120";
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (panel?.element.ariaBusy === "true") return panel.element.querySelector("button")?.focus(); // one at a time
  const costs = String(new FormData(form).get("costs")).trim() || undefined;
  training("Training").start({ train: { budget: Number(budget.value), costs } });
});

addEventListener("collection", () => {
  const { model } = collection;
  const learned = model?.kind === "similarity" ? "a similarity of your own" : `edit distance under ${model?.costs || "unit"} costs`;
  fill(
    state,
    h("h2", {}, model ? `The model knows ${learned}${model.fast_only ? ", for the fast mode" : ""}` : "There is no model yet"),
    model && button("Download the model", () => download({ export_model: true, export: "file" })),
    model && button("Remove it", () => open(new JobPanel("Removing the model", kept, () => {})).start({ remove_model: true })),
  );
});

const purpose =
  "Searches work without a model. One that has learned the distances of graphs like these adds the fast mode, can make the others quicker, and gives a truer map.";

/** @type {import("../main.js").View} */
export const train = {
  title: "Train",
  element: h(
    "div",
    { class: "narrow" },
    state,
    h("p", { class: "faint" }, `${purpose} Training goes on if you close the page.`),
    output.element,
    latest,
  ),
  output,
  async show(_, task) {
    await checkWritable(task.signal);
    useBuiltin.hidden = !(collection.molecules && (await hasBuiltinModel(task.signal)));
    task.show(form);
    const job = (await jobs(task.signal)).findLast(({ kind }) => kind === "train");
    if (job && (!panel || (job.state === "running" && panel.element.ariaBusy !== "true")))
      training(`The training of ${startedAt(job)}`).follow(job.id);
  },
};
