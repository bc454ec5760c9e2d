// What every view needs to know of the database.

import { all } from "./api.js";
import { count } from "./format.js";

export const collection = {
  known: false,
  size: 0,
  molecules: true,
  directed: false,
  /** @type {Wire.ModelStats | undefined} */
  model: undefined,
  /** The names of the stored properties and the computed fields. @type {string[]} */
  fields: [],
  /** Counts the changes that the page has seen, for those who keep an answer. */
  version: 0,
};

/** Asks the server anew. */
export async function survey() {
  /** @type {Wire.Request[]} */
  const requests = [
    { stats: true },
    { read_options: true },
    { fields: true },
    { scan: { limit: 1 }, show: { fields: ["smiles"], props: [] } },
  ];
  const rows = (await Promise.all(requests.map((request) => all(request)))).flat();
  const stats = rows.find((row) => row.stats)?.stats;
  const first = rows.find((row) => row.record)?.record;
  const molecules = !first || first.fields?.smiles !== undefined;
  const computed = [...(molecules ? ["formula", "weight", "smiles"] : []), "nodes", "edges", "rings", "components"];
  if (stats?.graphs !== collection.size || stats.model?.generation !== collection.model?.generation) collection.version++;
  Object.assign(collection, {
    known: true,
    size: stats?.graphs ?? 0,
    model: stats?.model,
    molecules,
    directed: rows.some((row) => row.read_options?.directed),
    fields: [...new Set([...rows.flatMap((row) => row.name ?? []), ...computed])],
  });
  dispatchEvent(new Event("collection"));
}

/** As in "3 molecules". @param {number} n */
export const counted = (n) => count(n, collection.molecules ? "molecule" : "graph");

/** The fields that every card has. */
export const usualFields = () => (collection.molecules ? ["formula", "weight"] : ["nodes", "edges"]);
