// A benchmark: the time from Enter until the page has drawn hits, beside that of the search alone.

import { launch } from "./launch.js";
import { Server } from "./server.js";

const [db, queries = "100"] = process.argv.slice(2);

/**
 * Once the page is idle, starts to watch for the next Enter. The times run from that to the presentation of the
 * frames with the first hits and with the final ones, which Element Timing reports for the heading above them.
 */
async function watch() {
  await new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve)));
  const output = document.querySelector("main .output") ?? document.body;
  /** @type {Promise<number>} */
  const entered = new Promise((resolve) => addEventListener("keydown", (event) => resolve(event.timeStamp), { once: true, capture: true }));
  const changes = new MutationObserver(() => {
    const heading = output.querySelector(".card svg") && output.querySelector("h2");
    heading?.setAttribute("elementtiming", heading.textContent.includes("so far") ? "interim" : "final");
  });
  changes.observe(output, { childList: true });
  /** @type {Promise<number[]>} */
  const presented = new Promise((resolve) => {
    /** @type {number[]} */
    const times = [];
    const frames = new PerformanceObserver((list) => {
      times.push(...list.getEntries().map((entry) => entry.startTime));
      if (!list.getEntries().some((entry) => entry.toJSON().identifier === "final")) return;
      changes.disconnect();
      frames.disconnect();
      resolve([Math.min(...times), Math.max(...times)]);
    });
    frames.observe({ type: "element" });
  });
  return { drawn: Promise.all([entered, presented]).then(([start, times]) => times.map((time) => time - start)) };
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
    const times = await page.evaluateHandle(watch);
    await page.keyboard.press("Enter");
    const [first = 0, last = 0] = await times.evaluate(({ drawn }) => drawn);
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
