// Browsing, duplicates, clusters and the map.

import assert from "node:assert/strict";
import { card, cards, download, enter, follow, job, press, sees } from "./browser.js";

job("browses, filters, sorts and goes back", async (page, server) => {
  const ids = async (/** @type {Wire.ScanOptions} */ scan) => (await server.ask({ scan })).flatMap((row) => row.record?.id ?? []);
  await page.goto(server.url);
  await sees(page, "acetazolamide");
  assert.deepEqual(await cards(page), await ids({ limit: 30 }));
  assert.equal(await page.locator(".card .picture svg").count(), 30);

  await follow(page, "Next");
  await sees(page, "2 of 7");
  assert.deepEqual(await cards(page), await ids({ offset: 30, limit: 30 }));

  await enter(page, "Filter", "weight < 160");
  await page.getByLabel("Sort by").selectOption("weight");
  await page.getByLabel("Descending").check();
  const light = await ids({ where: "weight < 160", sort: "weight", descending: true });
  assert.deepEqual(await cards(page), light);
  assert.deepEqual(
    (await download(page, "SMILES"))
      .trim()
      .split("\n")
      .map((line) => line.replace(/^\S+\s/, "")),
    light,
  );

  await follow(page, light[0] ?? "");
  await sees(page.getByRole("table"), "smiles");
  await page.goBack();
  await sees(page, "with that filter");
  await page.reload();
  await sees(page, "with that filter");
  assert.deepEqual(await cards(page), light);
  assert.equal(await page.getByLabel("Filter").inputValue(), "weight < 160");

  await enter(page, "Filter", "wait < 160");
  await sees(page.getByRole("alert"), 'No graph has the field "wait"');
  await enter(page, "Filter", "weight < 0");
  await sees(page, "Nothing passes this filter");
});

job("shows the last page in place of one beyond it", async (page, server) => {
  await page.goto(`${server.url}/#/?page=99`);
  await sees(page, "7 of 7");
  assert.equal((await cards(page)).length, 25);
});

job(
  "keeps the labels of edges large enough to read",
  async (page, server) => {
    const nodes = Array(8).fill("block");
    const edges = nodes.slice(1).map((_, v) => [v, v + 1, "true"]);
    await page.goto(`${server.url}/#/load`);
    await server.ask({ put: [{ id: "chain", text: JSON.stringify({ nodes, edges }), format: "jsonl" }] });
    await page.goto(`${server.url}/#/`);
    const label = card(page, "chain").getByText("true").first();
    const size = await label.evaluate((text) => text.getBoundingClientRect().height);
    assert.ok(size >= 9, `a label is ${size} pixels high`);
  },
  {},
);

job("compares any two cards", async (page, server) => {
  await page.goto(server.url);
  await press(card(page, "amoxicillin"), "Compare");
  await press(card(page, "ampicillin"), "Compare");
  await sees(page, "Distance 2, proven");
  assert.deepEqual(await page.locator("tbody .badge").allTextContents(), ["delete bond", "delete atom"]);
  await press(page, "Swap");
  await sees(page, "insert atom");
  await page.getByLabel("Mark").selectOption("common");
  await sees(page, "26 bonds in common, proven");
});

job("shows duplicates and clusters as grids", async (page, server) => {
  const shown = async () => {
    const groups = await page.locator(".group").all();
    return Promise.all(groups.map((group) => group.locator(".card h3").allTextContents()));
  };
  await page.goto(`${server.url}/#/duplicates`);
  await sees(page, "No duplicates were found");
  await enter(page, "Within a distance of", "1");
  await sees(page, "Group 1");
  const groups = (await server.ask({ dedupe: { within: 1 } })).flatMap((row) => (row.group ? [row.group] : []));
  assert.deepEqual((await shown()).sort(), groups.sort());

  await page.goto(`${server.url}/#/clusters?within=5`);
  await page
    .getByRole("button", { name: /^Show more/ })
    .first()
    .click();
  const members = (await server.ask({ cluster: { within: 5 } })).flatMap((row) =>
    row.cluster_member?.cluster === 1 ? row.cluster_member.id : [],
  );
  await card(page, members.at(-1) ?? "").waitFor();
  assert.deepEqual((await shown())[0], members);
  await sees(card(page, members[0] ?? ""), "centre");
});

job("maps the collection by a property", async (page, server) => {
  await page.goto(`${server.url}/#/map`);
  await sees(page, "by counts of their parts");
  const canvas = page.locator("canvas");
  const colours = () =>
    canvas.evaluate((/** @type {HTMLCanvasElement} */ c) => {
      const pixels = new Uint32Array(c.getContext("2d")?.getImageData(0, 0, c.width, c.height).data.buffer ?? new ArrayBuffer(0));
      return new Set(pixels.filter((pixel) => pixel >>> 24 === 204)).size; // inside one dot
    });
  const plain = await colours();
  await page.getByLabel("Colour by").selectOption("weight");
  await sees(page.locator(".colours"), "≥");
  assert.ok(plain > 0 && (await colours()) > plain + 30);
  await page.getByLabel("Colour by").selectOption("use");
  await sees(page.locator(".colours"), "antibiotic");

  const { x, y, width, height } = (await canvas.boundingBox()) ?? assert.fail();
  await page.mouse.move(x + 2, y + 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 2, y + height - 2);
  await page.mouse.up();
  await sees(page, "205 molecules in the box");

  await canvas.press("ArrowRight");
  const pointed = await page.locator(".map .card h3").innerText();
  await canvas.press("Enter");
  await page.getByText("205 molecules in the box").waitFor({ state: "detached" });
  assert.ok((await page.locator(".grid .card h3").allTextContents()).includes(pointed));
});
