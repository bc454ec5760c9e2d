// Shows the view that the URL names.

import { setToken } from "./api.js";
import { collection, counted, survey } from "./collection.js";
import { fill, h } from "./dom.js";
import { onDrop } from "./parts/files.js";
import { notice, Output } from "./parts/output.js";
import { current, go, link } from "./route.js";
import { browse } from "./views/browse.js";
import { compare } from "./views/compare.js";
import { clusters, duplicates } from "./views/groups.js";
import { load } from "./views/load.js";
import { map } from "./views/map.js";
import { record } from "./views/record.js";
import { search } from "./views/search.js";
import { train } from "./views/train.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {Output} output is the part of the element that has the answer
 * @property {(params: URLSearchParams, task: import("./parts/output.js").Task) => Promise<void>} show
 * @property {(files: File[]) => void} [drop] takes the files that would otherwise be loaded
 */

const views = new Map(Object.entries({ "": browse, search, record, compare, duplicates, clusters, map, train, load }));
const main = document.querySelector("main") ?? document.body;

/** Stands in for every view until the server has answered, so it is where a token is asked for. @type {View} */
const connecting = (() => {
  const output = new Output();
  return { title: "Connecting", element: output.element, output, show: survey };
})();

/** @type {View | undefined} */
let shown;

function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  setToken(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  history.replaceState(null, "", link(""));
}

/** @param {View} view */
function switchTo(view) {
  shown?.output.cancel();
  fill(main, h("h1", { class: "unseen" }, view.title), view.element);
  if (shown && shown !== connecting) {
    main.focus({ preventScroll: true });
    survey().catch(() => {}); // the view's own request will say what is wrong
  }
  shown = view;
  document.title = `${view.title} · simdb`;
  for (const a of document.querySelectorAll("nav a")) a.ariaCurrent = a.getAttribute("href") === link(current().view) ? "page" : null;
}

async function route() {
  takeToken();
  const { view: name, params } = current();
  const view = collection.known ? (views.get(name) ?? browse) : connecting;
  if (view === browse && collection.size === 0) return go(link("load"), true);
  if (view !== shown) switchTo(view);
  const top = history.state?.top;
  await view.output.run(async (task) => {
    if (view !== connecting && view !== load && collection.size === 0) {
      return task.show(notice("info", "The database is empty. ", h("a", { href: link("load") }, "Load a file"), " first."));
    }
    await view.show(params, task);
    if (top !== undefined) scrollTo(0, top);
    if (document.activeElement === document.body) main.focus({ preventScroll: true }); // what had the focus has gone
  });
  if (view === connecting && collection.known) await route();
}

history.scrollRestoration = "manual"; // a view has its height only once the server has answered
addEventListener("scrollend", () => history.replaceState({ top: scrollY }, ""));
addEventListener("route", route);
addEventListener("popstate", () => {
  route();
  if (!history.state) scrollTo(0, 0);
});
addEventListener("collection", () => document.getElementById("size")?.replaceChildren(counted(collection.size)));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (shown !== search) go(link("search"));
  search.element.querySelector("input")?.select();
});
onDrop(
  () => (shown === search ? "Drop a file to search with it" : "Drop files to load them"),
  (files) => {
    if (!shown?.drop) go(link("load"));
    shown?.drop?.(files);
  },
);
route();
