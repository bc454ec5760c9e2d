// A benchmark: the time from Enter until the page has drawn hits, beside that of the search alone.

import { launch } from "./launch.js";
import { Server } from "./server.js";

const [db, queries = "100"] = process.argv.slice(2);

/** Resolves with the times from the next Enter to the ends of the frames that first have new hits, and the final ones. @returns {Promise<number[]>} */
function watch() {
  const output = document.querySelector("main .output") ?? document.body;
  let start = 0;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  /** @param {string} selector @returns {Promise<number>} */
  const drawn = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (start === 0 || !output.matches(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(output, { attributes: true, childList: true });
    });
  return Promise.all([drawn(":not(.stale):has(.card svg)"), drawn('[aria-busy="false"]')]);
}

/** @param {string} name @param {number[]} times */
function report(name, times) {
  const sorted = Float64Array.from(times).sort();
  const quantiles = [0.5, 0.95, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(1));
  console.log(`| ${name} | ${quantiles.join(" | ")} |`);
}

const [browser, server] = await Promise.all([launch(), Server.start({ db, readOnly: true })]);
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  await page.goto(`${server.url}/#/search`);
  const box = page.getByLabel("Query", { exact: true });
  const sample = await server.ask({ scan: { sample: Number(queries) }, show: { fields: ["smiles"] } });
  const runs = [];
  for (const smiles of sample.flatMap((row) => row.record?.fields?.smiles ?? [])) {
    const search = { queries: [{ smiles }], k: 12 };
    await server.ask({ search }); // so that both find the same pages in the cache
    const stages = (await server.ask({ search })).flatMap((row) => row.result?.stages ?? []);
    await box.fill(smiles);
    const times = await page.evaluateHandle(`({ drawn: (${watch})() })`);
    await page.keyboard.press("Enter");
    const [first = 0, last = 0] = await times.evaluate((/** @type {{drawn: Promise<number[]>}} */ { drawn }) => drawn);
    runs.push({ alone: 1000 * stages.reduce((sum, stage) => sum + stage.time, 0), first, last });
  }
  const [{ stats } = {}] = await server.ask({ stats: true });
  console.log(`${runs.length} SMILES among ${stats?.graphs} molecules, 12 hits each, Chromium ${browser.version()}\n`);
  console.log("| ms | median | 95% | most |\n|---|--:|--:|--:|");
  report(
    "the search alone, inside the server",
    runs.map((run) => run.alone),
  );
  report(
    "first hits drawn",
    runs.map((run) => run.first),
  );
  report(
    "first hits drawn, less the search alone",
    runs.map((run) => run.first - run.alone),
  );
  report(
    "final hits drawn, less the search alone",
    runs.map((run) => run.last - run.alone),
  );
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
