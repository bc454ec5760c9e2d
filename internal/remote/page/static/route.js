// The fragment of the URL holds the view and all its settings, as in #/search?q=id:aspirin&mode=exact.

/** @typedef {Record<string, string | number | undefined>} Changes */

export function current() {
  const [, view = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)/) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/** Returns the link to a view. An empty change removes a setting. @param {string} view @param {Changes} changes */
export function link(view, changes = {}, base = new URLSearchParams()) {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === "") params.delete(name);
    else params.set(name, String(value));
  }
  return `#/${view}${params.size > 0 ? "?" : ""}${String(params).replaceAll("%3A", ":")}`;
}

/** Returns the link to the current view with other settings. @param {Changes} changes */
export function amended(changes) {
  const { view, params } = current();
  return link(view, changes, params);
}

/** Follows a link without scrolling. @param {string} to */
export function go(to, replace = to === location.hash) {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  refresh();
}

/** Shows the current view anew. */
export const refresh = () => dispatchEvent(new Event("route"));

/** Returns a setting that is a number. @param {URLSearchParams} params @param {string} name */
export function numeric(params, name) {
  const value = Number.parseFloat(params.get(name) ?? "");
  return Number.isFinite(value) ? value : undefined;
}

/** Returns a setting that has a few choices, or else the first. @template {string} T @param {URLSearchParams} params @param {string} name @param {Record<T, string>} choices */
export function chosen(params, name, choices) {
  const value = params.get(name) ?? "";
  return /** @type {T} */ (Object.hasOwn(choices, value) ? value : Object.keys(choices)[0]);
}
