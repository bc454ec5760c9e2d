// Ids, labels, properties and file names that hold markup stay text.

import assert from "node:assert/strict";
import { card, drop, enter, follow, job, sees, settled } from "./browser.js";

/** @param {string} name */
const markup = (name) => `"'></text></svg><b class="planted">${name}</b><img src=x onerror="throw 1">&amp; %41#?&q=`;
const label = "<b>&lt;</b>"; // short enough to be drawn whole

job(
  "keeps markup as text in every view",
  async (page, server) => {
    const [first, second, name, value] = [markup("first"), markup("second"), markup("name"), markup("value")];
    const lines = [first, second].map((id) =>
      JSON.stringify({ id, nodes: [label, "x"], edges: [[0, 1, label]], props: { [name]: value, constructor: "c" } }),
    );
    /** @param {string[]} texts */
    const showsAsText = async (...texts) => {
      for (const text of texts) await sees(page, text);
      await settled(page);
      assert.equal(await page.locator("b, .planted, main img, main script").count(), 0);
    };

    await page.goto(server.url);
    await sees(page, "The database is empty");
    await drop(page, { "<b>file.jsonl": [...lines, JSON.stringify({ id: "bad", nodes: ["x"], edges: [[0, label]] })].join("\n") });
    await showsAsText("<b>file.jsonl", "2 stored", "Rejected: ");

    await follow(page, "Browse the collection");
    await page.getByText("Fields", { exact: true }).click();
    await page.getByRole("checkbox", { name }).check();
    await showsAsText(first, name, value, label);
    await page.keyboard.press("Escape");
    await follow(page, first);
    await sees(page, "components");
    await showsAsText(first, name, value, label);

    await follow(page, "Search from this");
    await sees(page.getByRole("application"), label);
    await showsAsText(second, label);
    assert.equal(await page.getByLabel("Query", { exact: true }).inputValue(), first);
    await follow(card(page, second), "distance 0 ✓");
    await showsAsText("Distance 0", first, second, name, value);
    await enter(page, "Second", label);
    await showsAsText(`"${label}": not found`);

    await follow(page, "Duplicates");
    await showsAsText("Group 1", first, second);
    await follow(page, "Map");
    await page.getByLabel("Colour by").selectOption(name);
    await showsAsText(`${value} (2)`);
  },
  {},
);
