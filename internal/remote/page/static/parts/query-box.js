// A box for a query, which suggests ids.

import { rows } from "../api.js";
import { collection } from "../collection.js";
import { fill, h } from "../dom.js";
import { caption } from "../query.js";
import { input } from "./form.js";

const mostSuggestions = 12;

export class QueryBox {
  #query = "";
  #typed = false;
  #suggesting = new AbortController();

  /** @param {string} label */
  constructor(label) {
    const list = h("datalist", { id: `ids-${label}` });
    document.body.append(list);
    this.element = input("", { list: list.id, "aria-label": label });
    this.element.addEventListener("input", () => {
      this.#typed = true;
      this.#suggest(list).catch(() => {}); // suggestions are not worth a complaint
    });
  }

  /** @param {HTMLElement} list */
  async #suggest(list) {
    this.#suggesting.abort();
    this.#suggesting = new AbortController();
    const options = [];
    for await (const { name } of rows({ ids: this.element.value }, this.#suggesting.signal)) {
      if (options.push(h("option", { value: name })) === mostSuggestions) break;
    }
    this.#suggesting.abort();
    fill(list, ...options);
  }

  /** What was typed, or else the query that was last set. */
  get query() {
    return this.#typed ? this.element.value.trim() : this.#query;
  }

  set query(query) {
    this.#query = query;
    this.#typed = false;
    this.element.value = caption(query);
    const kinds = collection.molecules ? "An id, a SMILES, a SMARTS or a molfile" : "An id";
    this.element.placeholder = query && !this.element.value ? "A drawing, or a graph from a file" : kinds;
  }

  /** Shows other text for the same query, unless something has been typed. @param {string} text */
  describe(text) {
    if (!this.#typed) this.element.value = text;
  }
}
