// The structure editor. Its drawings are judged by the SMILES or the graph that the server reads.

import assert from "node:assert/strict";
import { card, cards, drop, follow, job, press, sees, settled } from "./browser.js";

/** @import { Page } from "playwright-core" */
/** @import { Server } from "./server.js" */

/** @param {Page} page @param {Server} server @param {string} smiles */
async function drawn(page, server, smiles) {
  await settled(page);
  const [row] = await server.ask({ read: [{ smiles }], show: { fields: ["smiles"] } });
  assert.equal(await page.getByLabel("Query", { exact: true }).inputValue(), row?.record?.fields?.smiles);
}

/** Returns the middle of a node or an edge on the screen. @param {Page} page @param {string} target is like "node 3" */
async function place(page, target) {
  await settled(page);
  const [kind, index] = target.split(" ");
  const shape = page.locator(`[data-${kind}="${index}"] > :first-child`);
  return shape.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return /** @type {[number, number]} */ ([x + width / 2, y + height / 2]);
  });
}

/** @param {Page} page @param {string} tool @param {string} from @param {string} [to] */
async function use(page, tool, from, to = from) {
  await press(page, tool);
  const end = await place(page, to);
  await page.mouse.move(...(await place(page, from)));
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 2 });
  await page.mouse.up();
}

job("draws a molecule with the pointer", async (page, server) => {
  await page.goto(`${server.url}/#/search`);
  await press(page, "Benzene");
  await page.getByRole("application").click();
  await drawn(page, server, "c1ccccc1");
  await use(page, "Benzene", "edge 1");
  await drawn(page, server, "c1ccc2ccccc2c1");
  await press(page, "Undo");
  await use(page, "Single bond", "node 0");
  await use(page, "Single bond", "node 6");
  await use(page, "Single bond", "node 6");
  await use(page, "O", "node 7");
  await use(page, "Lower the charge", "node 7");
  await drawn(page, server, "CC([O-])c1ccccc1");
  await use(page, "Wedge", "edge 7");
  await settled(page);
  const wedged = await page.getByLabel("Query", { exact: true }).inputValue();
  assert.match(wedged, /@/);
  await press(page, "Tidy");
  await use(page, "Move", "node 3");
  await drawn(page, server, wedged);
  await use(page, "Erase", "node 7");
  await use(page, "Single bond", "node 7", "node 1");
  await drawn(page, server, "C1Cc2ccccc12");
  await press(page, "Undo");
  await drawn(page, server, "CCc1ccccc1");
  await press(page, "Redo");
  await page.reload();
  await sees(page, "C8H8");
  await page.getByLabel("Find").selectOption("containing");
  await sees(page, "0 molecules with this substructure");
});

job("changes a hit, and searches again", async (page, server) => {
  await page.goto(`${server.url}/#/search?q=aspirin`);
  await follow(card(page, "salicylic acid"), "Search from this");
  await page.getByLabel("Query", { exact: true }).focus();
  await sees(card(page, "salicylamide"), "distance 1 ✓");
  const [row] = await server.ask({ get: ["salicylic acid"], show: { layout: true } });
  const hydroxyl = row?.record?.layout?.nodes?.findIndex((node) => node.label === "O" && node.hydrogens === 1);
  await page.mouse.move(...(await place(page, `node ${hydroxyl}`)));
  await page.keyboard.press("n");
  await sees(card(page, "salicylamide"), "distance 0 ✓");
  await page.goBack();
  await sees(card(page, "salicylamide"), "distance 1 ✓");
  assert.equal(await page.locator('.canvas [data-element="N"]').count(), 0);
});

job("draws by keyboard alone", async (page, server) => {
  await page.goto(server.url);
  await sees(page, "acetazolamide");
  await page.keyboard.press("/");
  await page.keyboard.type("CCO\n");
  await cards(page);
  await page.getByRole("application").focus();
  const type = async (/** @type {string} */ keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await type("ArrowRight 1 3 n");
  await drawn(page, server, "N#CCCO");
  await type("Control+z Control+z Control+z ArrowRight 5");
  await drawn(page, server, "OCC1CCCC1");
  await press(page, "Clear");
  await page.getByRole("application").focus();
  await type("1 j 1 1 Control+z Control+z Control+z o 1 1 2 s +");
  await drawn(page, server, "OCC=[SH+]");
});

const flows = {
  path: [
    [0, 1],
    [1, 2],
  ],
  fork: [
    [1, 0],
    [1, 2],
  ],
  loop: [
    [1, 0],
    [1, 2],
    [2, 2],
  ],
  back: [
    [1, 0],
    [1, 2],
    [2, 2],
    [0, 1],
  ],
};

job(
  "loads and edits directed graphs",
  async (page, server) => {
    await page.goto(server.url);
    await page.getByLabel("Count direction").check();
    const lines = Object.entries(flows).map(([id, edges]) =>
      JSON.stringify({ id, nodes: ["if", "call", "return"], edges: edges.map((e) => [...e, "next", "directed"]) }),
    );
    await drop(page, { "flows.jsonl": lines.join("\n") });
    await sees(page, "4 graphs");
    await follow(page, "Browse the collection");
    await follow(card(page, "path"), "Search from this");
    await sees(card(page, "fork"), "distance 2 ✓");
    assert.equal(await page.locator(".canvas .solid").count(), 2, "each edge has an arrowhead");
    await use(page, "Reverse", "edge 0");
    await sees(card(page, "fork"), "distance 0 ✓");
    await page.mouse.move(...(await place(page, "node 2")));
    await page.keyboard.type("jj");
    await sees(card(page, "loop"), "distance 0 ✓");
    await use(page, "Edge", "node 0", "node 1");
    await sees(card(page, "back"), "distance 0 ✓");
    await page.getByRole("combobox", { name: "Node" }).fill("panic");
    await use(page, "Node", "node 0");
    await sees(card(page, "back"), "distance 1 ✓");
  },
  {},
);
