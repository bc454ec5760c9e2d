// Each way to give a query, and what becomes of its hits.

import assert from "node:assert/strict";
import { card, cards, download, drop, enter, follow, job, press, sees } from "./browser.js";

const aspirin = "CC(=O)Oc1ccccc1C(=O)O";

job("searches by id, SMILES and SMARTS", async (page, server) => {
  await page.goto(`${server.url}/#/search`);
  await sees(page, "Type or paste a query");
  let searches = 0;
  page.on("request", (request) => request.postData()?.startsWith('{"search"') && searches++);
  await enter(page, "Query", "ampicillin");
  assert.deepEqual(await cards(page), await server.hits({ id: "ampicillin" }));
  assert.equal(searches, 1);
  const hit = card(page, "amoxicillin");
  await sees(hit, "distance 2 ✓");
  assert.ok((await hit.locator('svg [stroke="#00785a"]').count()) > 0, "its insertions are marked");
  await card(page, "benzylpenicillin").hover();
  assert.deepEqual(await page.locator(".canvas .lost").allTextContents(), ["NH2"]);
  await follow(hit, "distance 2 ✓");
  await sees(page, "Distance 2, proven");
  await page.goBack();

  await enter(page, "Query", ` ${aspirin} `);
  assert.deepEqual(await cards(page), await server.hits({ smiles: aspirin }));

  const smarts = "[OX2H]c";
  const [count] = (await server.ask({ match: { patterns: [{ smarts }], count: true } })).flatMap((row) => row.tally?.count ?? []);
  await enter(page, "Query", smarts);
  await sees(page, `${count} molecules with this substructure`);
  await press(page, "More hits");
  assert.equal((await cards(page)).length, Math.min(count ?? 0, 24));

  await enter(page, "Query", "asprin");
  await sees(page.getByRole("alert"), "No record has that id");
});

job("searches by molfile and by file", async (page, server) => {
  await page.goto(`${server.url}/#/record?q=id:caffeine`);
  const molfile = await download(page, "SDF");
  await follow(page.getByRole("navigation"), "Search");
  await page.getByLabel("Query", { exact: true }).evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text.replace("caffeine", ""));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, molfile);
  await sees(card(page, "caffeine"), "distance 0 ✓");

  await drop(page, { "queries.smi": `${aspirin} first\nC1CC broken\nCC(=O)Nc1ccc(O)cc1 second\n` });
  await sees(card(page, "aspirin"), "distance 0 ✓");
  await sees(page, "1 record could not be read");
  await page.getByLabel("2 queries in queries.smi").selectOption({ label: "second" });
  await sees(card(page, "paracetamol"), "distance 0 ✓");
  await page.reload();
  await sees(card(page, "paracetamol"), "distance 0 ✓");
});

job("takes a mode, costs and a filter, and downloads the hits", async (page, server) => {
  await page.goto(`${server.url}/#/search?q=aspirin`);
  await follow(page, "Prove the nearest");
  await sees(page, "proven to be the nearest");
  await enter(page, "Costs", "node-relabel=0.25");
  await enter(page, "Filter", "weight > 160");
  const hits = await server.hits({ id: "aspirin" }, { mode: "exact", costs: "node-relabel=0.25", where: "weight > 160" });
  assert.notDeepEqual(hits, await server.hits({ id: "aspirin" }));
  assert.deepEqual(await cards(page), hits);
  assert.deepEqual(
    (await download(page, "CSV"))
      .trim()
      .split("\n")
      .map((line) => line.split(",")[0]),
    ["id", ...hits],
  );

  await follow(page.getByRole("navigation"), "Browse");
  await sees(page, "acetazolamide");
  await follow(page.getByRole("navigation"), "Search");
  await sees(page, "proven to be the nearest");
  assert.deepEqual(await cards(page), hits, "the tab leads back to the last search");

  await page.getByLabel("Mode").selectOption("fast");
  await sees(page.getByRole("alert"), "Get a model under Train");
  await page.goto(`${server.url}/#/search?q=atorvastatin&mode=exact&timeout=0.000001`);
  await sees(page, "This answer is incomplete");
});
