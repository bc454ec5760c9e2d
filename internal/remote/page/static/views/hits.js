// The answer to a search: the nearest graphs, or those that contain the query.

import { all, rows } from "../api.js";
import { collection, counted } from "../collection.js";
import { button, h } from "../dom.js";
import { count, duration, number, rough, tally } from "../format.js";
import { card, forCards, grid, summary } from "../parts/card.js";
import { downloadMenu } from "../parts/form.js";
import { notice } from "../parts/output.js";
import { ofID } from "../query.js";
import { amended, chosen, go, link, numeric } from "../route.js";

/** @import { Query } from "../query.js" */
/** @import { Task } from "../parts/output.js" */

export const modes = { "": "Default", refined: "Refined", exact: "Exact", fast: "Fast", wl: "WL similarity" };
const usualHits = 12;

/** @param {number} k */
const more = (k) =>
  h(
    "div",
    { class: "pager" },
    button("More hits", () => go(amended({ k: 2 * k }), true)),
  );

/** Says how far a hit is, and how sure that is. @param {Wire.Hit} hit @param {Wire.Result} result */
function verdict({ similarity, distance, lower, upper, exact }, result) {
  if (!result.has_distance) return { text: `similarity ${rough(similarity)}`, style: "", title: "From 0 to 1" };
  if (!result.has_bounds) return { text: `distance ≈ ${rough(distance)}`, style: "open", title: "The model's estimate" };
  if (exact) return { text: `distance ${number(distance)} ✓`, style: "proven", title: "Proven" };
  return { text: `distance ${number(lower)} to ${number(upper)}`, style: "open", title: "Not yet proven" };
}

/** Names the nodes of the query that a hit lacks, which its own picture cannot show. @param {Wire.Hit} hit @param {Wire.Node[]} nodes */
function deletions({ mapping = [] }, nodes) {
  const lost = mapping.flatMap((image, v) => (image < 0 ? nodes[v]?.label || "node" : []));
  const text = tally(lost)
    .map(([label, n]) => (n > 1 ? `${n} ${label}` : label))
    .join(", ");
  const brief = text.length <= 4 ? text : lost.length;
  return lost.length > 0 && h("span", { class: "badge delete", title: `Deleted from the query: ${text}` }, `−${brief}`);
}

/** Says what a final result leaves open. @param {Wire.Result} result */
function caveats({ mode, incomplete, unused_model, miss_chance, hits = [] }) {
  const chance =
    miss_chance === undefined ? "" : `; the model puts the chance at ${miss_chance < 0.01 ? "under 1" : Math.round(100 * miss_chance)}%`;
  return [
    incomplete &&
      notice(
        "warning",
        "This answer is incomplete: nearer graphs may have been missed. Allow more time under More, or choose the exact mode.",
      ),
    unused_model !== "" && notice("info", `The model was trained for the costs ${unused_model}, so this search went without it.`),
    hits.length === 0 && notice("info", "Nothing was found. Loosen the filter, or the limits under More."),
    hits.length > 0 &&
      mode !== "exact" &&
      mode !== "wl" &&
      h(
        "p",
        { class: "faint" },
        `A quick search can miss a neighbour${chance}. `,
        h("a", { href: amended({ mode: "exact" }) }, "Prove the nearest"),
      ),
  ];
}

/** @param {Wire.Result} result */
function headline({ hits = [], mode, incomplete, stages = [] }) {
  const time = duration(stages.reduce((sum, stage) => sum + stage.time, 0));
  const proven = mode === "exact" && !incomplete && hits.length > 0 ? ", proven to be the nearest" : "";
  return h("span", {}, count(hits.length, "hit") + proven, h("small", {}, ` ${mode}, ${time}`));
}

const legend = () =>
  h(
    "span",
    { class: "legend" },
    ...[
      ["insert", "inserted"],
      ["relabel", "relabelled"],
      ["delete", "deleted"],
    ].map(([op, text]) => h("span", { class: `badge ${op}` }, text)),
  );

/**
 * @param {string} q @param {Query} query @param {URLSearchParams} params @param {Task} task
 * @param {(mapping: number[]) => void} pointed is told of the hit under the pointer
 */
export async function showNearest(q, { input, record }, params, task, pointed) {
  const k = numeric(params, "k") ?? usualHits;
  const costs = params.get("costs") ?? undefined;
  /** @type {Wire.SearchRequest} */
  const search = {
    queries: [input],
    k,
    costs,
    mode: chosen(params, "mode", modes) || undefined,
    where: params.get("where") ?? "",
    contains: params.get("matching") ?? "",
    within: numeric(params, "within"),
    effort: numeric(params, "effort"),
    timeout: numeric(params, "timeout"),
  };
  const pairs = params.has("pairs");
  /** A card that has not changed is kept from one result to the next. @type {Map<string, HTMLElement>} */
  const cards = new Map();
  /** @param {Wire.Hit} hit @param {Wire.Result} result */
  const cardOf = (hit, result) => {
    const { text, style, title } = verdict(hit, result);
    const href = link("compare", { a: q, b: ofID(hit.id), costs });
    const badges = [
      h("a", { class: `badge ${style}`, href, title: `${title}. See the edits.` }, text),
      deletions(hit, record?.layout?.nodes ?? []),
    ];
    const key = JSON.stringify([hit.id, text, hit.mapping]);
    const element = cards.get(key) ?? card(hit, { badges, href });
    element.onpointerenter = () => pointed(hit.mapping ?? []);
    element.onpointerleave = () => pointed([]);
    cards.set(key, element);
    return element;
  };

  task.meter.say("Searching…");
  const show = { ...forCards(params), svg: pairs ? "pair" : "marked" };
  for await (const { result, interim } of rows({ search, interim: true, show }, task.signal)) {
    if (!result) continue;
    const { hits = [] } = result;
    const found = grid(
      hits.map((hit) => cardOf(hit, result)),
      pairs ? "pairs" : "",
    );
    if (interim) {
      task.show(summary(`${count(hits.length, "hit")} so far…`, legend()), found);
      task.meter.say(search.mode === "exact" ? "Proving that none is nearer…" : "Looking for nearer ones…");
    } else {
      const [incomplete, unused, none, unproven] = caveats(result);
      task.show(
        summary(headline(result), legend(), downloadMenu({ search })),
        incomplete,
        unused,
        none,
        found,
        hits.length === k && more(k),
        unproven,
      );
    }
  }
}

/** @param {Query} query @param {URLSearchParams} params @param {Task} task */
export async function showMatches({ input }, params, task) {
  const k = numeric(params, "k") ?? usualHits;
  /** @type {Wire.MatchRequest} */
  const match = { patterns: [input], where: params.get("where") ?? "", stereo: params.has("stereo"), timeout: numeric(params, "timeout") };
  const first = await all({ match: { ...match, limit: k }, show: { ...forCards(params), svg: "marked" } }, task.signal);
  const found = grid(first.flatMap((row) => (row.match ? card(row.match) : [])));
  let total = first.find((row) => row.tally)?.tally;
  if (found.childElementCount === k) {
    task.show(summary(`At least ${counted(k)}…`), found);
    for await (const { progress, tally } of rows({ match: { ...match, count: true } }, task.signal)) {
      if (progress) task.meter.report({ ...progress, stage: "counting" });
      total = tally ?? total;
    }
  }
  const n = Math.max(total?.count ?? 0, found.childElementCount);
  task.show(
    summary(
      `${total?.incomplete ? "At least " : ""}${counted(n)} with this ${collection.molecules ? "substructure" : "subgraph"}`,
      !total?.incomplete && downloadMenu({ match }),
    ),
    total?.warning !== undefined && notice("warning", total.warning),
    total?.incomplete && notice("warning", "Time ran out, so this answer is incomplete. Allow more under More."),
    n === 0 && notice("info", "Nothing contains the query. Try a smaller part of it, or loosen the filter."),
    found,
    n > k && more(k),
  );
}
