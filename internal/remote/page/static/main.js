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
import { load, loadFiles } from "./views/load.js";
import { map } from "./views/map.js";
import { record } from "./views/record.js";
import { search, searchFile } from "./views/search.js";
import { train } from "./views/train.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {Output} output is the part of the element that has the answer
 * @property {(params: URLSearchParams, task: import("./parts/output.js").Task) => Promise<void>} show
 */

const views = new Map(Object.entries({ "": browse, search, record, compare, duplicates, clusters, map, train, load }));
const main = document.querySelector("main") ?? document.body;

const tabs = new Map([...document.querySelectorAll("nav a")].map((tab) => [tab.getAttribute("href") ?? "", tab]));
/** @type {Map<string, string>} */
const lastSeen = new Map();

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

  shown = view;
  document.title = `${view.title} · simdb`;
}

/** The link to a view leads back to where that was left, and from within it to its start. @param {string} name */
function updateTabs(name) {
  lastSeen.set(link(name), location.hash);
  for (const [start, tab] of tabs) {
    tab.ariaCurrent = start === link(name) ? "page" : null;
    tab.setAttribute("href", tab.ariaCurrent ? start : lastSeen.get(start) || start);
  }
}

async function route() {
  takeToken();
  if (collection.known && collection.size === 0) await survey().catch(() => {}); // another client may have loaded something
  const { view: name, params } = current();
  const view = collection.known ? (views.get(name) ?? browse) : connecting;
  if (view === browse && collection.size === 0) return go(link("load"), true);
  const moved = view !== shown && shown !== undefined && shown !== connecting;
  if (view !== shown) switchTo(view);
  if (moved) main.focus({ preventScroll: true });
  updateTabs(name);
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
  if (moved) await survey().catch(() => {}); // the view has said what is wrong
}

history.scrollRestoration = "manual"; // a view has its height only once the server has answered
addEventListener("scrollend", () => history.replaceState({ top: scrollY }, ""));
addEventListener("route", route);
addEventListener("popstate", () => {
  route();
  if (!history.state) scrollTo(0, 0);
});
addEventListener("collection", () => document.getElementById("size")?.replaceChildren(collection.size > 0 ? counted(collection.size) : ""));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (shown !== search) go(link("search"));
  search.element.querySelector("input")?.select();
});
onDrop(
  () => (shown === search ? "Drop a file to search with it" : "Drop files to load them"),
  (files) => {
    if (shown === search) return searchFile(files);
    if (shown !== load) go(link("load"));
    loadFiles(files);
  },
);
route();
