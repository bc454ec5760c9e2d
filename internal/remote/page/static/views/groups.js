// Duplicates and clusters, each group as a grid.

import { is, records, rows } from "../api.js";
import { collection, counted } from "../collection.js";
import { button, h } from "../dom.js";
import { count, number } from "../format.js";
import { card, forCards, grid, leavesMissing, pageOf, pager, summary } from "../parts/card.js";
import { amount, costsField, downloadMenu, filterField, labelled, Settings, select, shownFields } from "../parts/form.js";
import { explain, notice, Output } from "../parts/output.js";
import { ofID } from "../query.js";
import { chosen, link, numeric } from "../route.js";

/** @import { Task } from "../parts/output.js" */
/** @typedef {Map<string, number | undefined>} Group has each id with its distance from the centre, if there is one */
/** @typedef {{groups: Group[], alone: number, skipped: Wire.Failure[], incomplete: boolean}} Answer */

const groupsToAPage = 12;
const firstMembers = 6;
const furtherMembers = 48;
const usualSeconds = 30;

/** @param {Wire.Request} request @param {Task} task @returns {Promise<Answer>} */
async function gather(request, task) {
  /** @type {Group[]} */
  const groups = [];
  const skipped = [];
  let [centre, clusters, incomplete] = ["", 0, false];
  try {
    for await (const row of rows(request, task.signal)) {
      const member = row.cluster_member;
      if (row.progress) task.meter.report({ ...row.progress, stage: "comparing" });
      if (row.skipped) skipped.push(row.skipped);
      if (row.group) groups.push(new Map(row.group.map((id) => [id, undefined])));
      if (!member) continue;
      // A centre comes first, and makes a group only if a member follows.
      if (member.centre) {
        centre = member.id;
        clusters++;
      } else if (groups.at(-1)?.has(centre)) groups.at(-1)?.set(member.id, member.distance);
      else
        groups.push(
          new Map([
            [centre, 0],
            [member.id, member.distance],
          ]),
        );
    }
  } catch (error) {
    if (!is(error, "deadline_exceeded")) throw error;
    incomplete = true;
  }
  return { groups: groups.sort((a, b) => b.size - a.size), alone: Math.max(clusters - groups.length, 0), skipped, incomplete };
}

/** @param {Group} group @param {string} title @param {URLSearchParams} params @param {AbortSignal} signal */
async function section(group, title, params, signal) {
  const ids = [...group.keys()];
  const [centre = ""] = ids;
  const cards = grid([]);
  const more = button("", () => extend(furtherMembers).catch((error) => cards.after(explain(error))));
  let asked = 0;
  /** @param {number} n */
  async function extend(n) {
    const get = ids.slice(asked, asked + n);
    asked += n;
    more.textContent = `Show more of the other ${number(ids.length - asked)}`;
    more.hidden = asked >= ids.length;
    for (const record of await records({ get, show: forCards(params) }, signal)) {
      const distance = group.get(record.id);
      const href = link("compare", { a: ofID(centre), b: ofID(record.id), costs: params.get("costs") ?? "" });
      const other = h("a", { class: "badge", href }, distance === undefined ? "compare with first" : `distance ${number(distance)}`);
      cards.append(
        card(record, { badges: [record.id === centre ? distance !== undefined && h("span", { class: "badge proven" }, "centre") : other] }),
      );
    }
  }
  await extend(firstMembers);
  return h(
    "section",
    { class: "group", "data-size": Math.min(group.size, firstMembers) },
    h("h3", {}, title, h("small", {}, ` ${counted(group.size)}`), more),
    cards,
  );
}

/**
 * @param {string} title @param {string} noun @param {Settings} settings
 * @param {(common: Wire.ClusterOptions, params: URLSearchParams) => Wire.Request} ask
 * @returns {import("../main.js").View}
 */
function groupView(title, noun, settings, ask) {
  const output = new Output();
  /** The last answer serves all its pages. @type {{key: string, answer: Answer} | undefined} */
  let kept;
  return {
    title,
    element: h("div", {}, settings.element, output.element),
    output,
    async show(params, task) {
      settings.set(params);
      const [where, costs] = [params.get("where") ?? "", params.get("costs") ?? undefined];
      const request = ask({ where, costs, within: numeric(params, "within"), timeout: numeric(params, "timeout") ?? usualSeconds }, params);
      const key = JSON.stringify([request, collection.version]);
      if (kept?.key !== key) kept = { key, answer: await gather(request, task) };
      const { groups, alone, skipped, incomplete } = kept.answer;

      const [page, pages] = [pageOf(params), Math.ceil(groups.length / groupsToAPage)];
      if (leavesMissing(page, pages)) return;
      const from = (page - 1) * groupsToAPage;
      const sections = groups
        .slice(from, from + groupsToAPage)
        .map((group, i) => section(group, `${noun} ${from + i + 1}`, params, task.signal));
      const members = groups.reduce((sum, group) => sum + group.size, 0);
      const headline = `${count(groups.length, noun.toLowerCase())} with ${counted(members)}${alone > 0 ? `, and ${number(alone)} alone` : ""}`;
      task.show(
        groups.length > 0 && summary(headline, pager(page, pages), !incomplete && downloadMenu(request)),
        incomplete && notice("warning", "Time ran out, so this answer is incomplete. Allow more seconds, or narrow the filter."),
        skipped.length > 0 &&
          notice("warning", `${count(skipped.length, "record")} could not be judged. The first: ${skipped[0]?.message}`),
        groups.length === 0 && !incomplete && notice("info", `No ${title.toLowerCase()} were found. Try a greater distance.`),
        h("div", { class: "groups" }, ...(await Promise.all(sections))),
        pager(page, pages),
      );
    },
  };
}

/** @param {string} within */
const controls = (within) => [
  labelled("Within a distance of", amount("within", within)),
  costsField(),
  filterField(),
  labelled("Seconds", amount("timeout", String(usualSeconds))),
  h("button", { class: "primary" }, "Find"),
  shownFields(),
];

const sameness = {
  graph: "Graph",
  molecule: "Molecule, with stereo",
  parent: "Parent, without salts",
  tautomer: "Parent, in any tautomer",
};
const ofDuplicates = new Settings("duplicates", labelled("The same", select("same", sameness)), ...controls("0"));

export const duplicates = groupView("Duplicates", "Group", ofDuplicates, (common, params) => {
  const same = chosen(params, "same", sameness);
  ofDuplicates.offer({ same: collection.molecules, within: same === "graph", costs: same === "graph" });
  return { dedupe: same === "graph" ? common : { same, where: common.where, timeout: common.timeout } };
});

export const clusters = groupView("Clusters", "Cluster", new Settings("clusters", ...controls("3")), (common) => ({
  cluster: { ...common, within: common.within ?? 3 },
}));
