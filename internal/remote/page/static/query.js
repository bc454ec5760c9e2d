// A query is one line of text, so that it fits a URL: id:aspirin, smiles:CCO, smarts:[OH], or json: and a
// record of the protocol, for a drawing or a file. Without a prefix it is the first of an id, a SMILES
// and a SMARTS that it can be.

import { all, Failure, is, withoutPlace } from "./api.js";
import { collection } from "./collection.js";

/** @typedef {{kind: string, input: Wire.Pattern, record?: Wire.Record}} Query */

/** @param {Wire.RecordInput} input */
export const ofInput = (input) => `json:${JSON.stringify(input)}`;

/** A URL cannot hold an id that is not Unicode, but JSON can. @param {string} id */
export const ofID = (id) => (id.isWellFormed() ? `id:${id}` : ofInput({ id }));

/** @param {string} query */
export function split(query) {
  const [, kind = "", text = ""] = query.match(/^(?:(id|smiles|smarts|json):)?(.*)$/s) ?? [];
  return { kind, text };
}

/** Returns the record of a json: query. @param {string} query @returns {Wire.RecordInput | undefined} */
export function inputOf(query) {
  const { kind, text } = split(query);
  try {
    return kind === "json" ? JSON.parse(text) : undefined;
  } catch {
    throw new Error("the link is damaged; check that all of it was copied");
  }
}

/** Returns what stands for a query in a box. @param {string} query */
export function caption(query) {
  const { kind, text } = split(query);
  return kind === "json" ? "" : text;
}

/** @param {string} kind @param {Wire.RecordInput} input @param {Wire.Show} show @param {AbortSignal} signal @returns {Promise<Query>} */
async function read(kind, input, show, signal) {
  const [row] = await all({ read: [input], show }, signal);
  if (row?.skipped) throw new Failure(row.skipped);
  return { kind, input, record: row?.record };
}

/** Reads a query. All but a pattern have a record. @param {string} query @param {Wire.Show} show @param {AbortSignal} signal @returns {Promise<Query>} */
export async function resolve(query, show, signal) {
  const { kind, text } = split(query);
  if (kind === "smarts") return { kind, input: { smarts: text } };
  if (kind) return read(kind, inputOf(query) ?? { [kind]: text }, show, signal);
  if (!collection.molecules) return read("id", { id: text }, show, signal);
  const [id, smiles] = await Promise.allSettled([read("id", { id: text }, show, signal), read("smiles", { smiles: text }, show, signal)]);
  if (id.status === "fulfilled") return id.value;
  if (!is(id.reason, "not_found")) throw id.reason;
  if (smiles.status === "fulfilled") return smiles.value;
  if (!(smiles.reason instanceof Failure) || smiles.reason.detail.status !== 400) throw smiles.reason;
  if (/[[~!,;&]/.test(text)) return { kind: "smarts", input: { smarts: text } };
  const why = withoutPlace(smiles.reason.message);
  throw new Failure({ message: `no record has that id, nor can it be read as ${why}`, kinds: ["not_found"] });
}
