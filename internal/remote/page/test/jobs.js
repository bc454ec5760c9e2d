// Loading and training.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { cards, drop, drugs, enter, follow, job, press, sees } from "./browser.js";

job(
  "loads dropped files, says why records were rejected, and cancels",
  async (page, server) => {
    await page.goto(server.url);
    await sees(page, "The database is empty");
    await drop(page, { "few.smi": "CCO ethanol\nC1CC broken\nCCN ethylamine\n" });
    await sees(page, "Read 3 records: 2 stored, 0 unchanged, 1 rejected.");
    assert.match(await page.getByRole("row").last().innerText(), /few.smi, line 2\s+Rejected: .*ring/);
    await follow(page, "Browse the collection");
    await sees(page, "ethylamine");
    assert.deepEqual(await cards(page), ["ethanol", "ethylamine"]);

    await drop(page, { "a.smi": "CCC propane\n", "b.csv": "id,smiles\nbutane,CCCC\n" });
    await sees(page, "4 molecules");

    const piece = gzipSync("CC(=O)Oc1ccccc1C(=O)O aspirin\n".repeat(100_000));
    const buffer = Buffer.concat(Array(100).fill(piece)); // which takes far longer than a click
    await page.locator("[type=file]").setInputFiles({ name: "many.smi.gz", mimeType: "application/gzip", buffer });
    await sees(page, /Reading: [\d,]+/);
    await press(page, "Cancel");
    await sees(page, "Cancelled.");
    await page.reload();
    await sees(page, "Cancelled."); // the server has kept its jobs
  },
  {},
);

job(
  "trains with a curve, takes the built-in model, and maps the embeddings",
  async (page, server) => {
    await page.goto(`${server.url}/#/train`);
    await sees(page, "There is no model yet");
    await enter(page, "Seconds, at most", "600");
    await sees(page, /Labelling pairs|Training the/);
    await page.reload();
    await press(page, "Cancel");
    await sees(page, "Cancelled. The model is as it was.");

    await enter(page, "Seconds, at most", "5");
    await sees(page, /Trained on [\d,]+ pairs/);
    await sees(page, "The model knows edit distance");
    const curve = await page.getByRole("img", { name: "The loss of the student" }).locator("polyline.training").getAttribute("points");
    assert.match(curve ?? "", /^[\d.]+,[\d.]+( [\d.]+,[\d.]+)*$/);
    await sees(page, /^(The model (helps|was not)|Only the fast mode)/);
    await press(page, "Use the built-in model");
    await sees(page, "Every graph is now embedded");
    const [{ stats } = {}] = await server.ask({ stats: true });
    assert.equal(stats?.model?.generation, 2);
    await follow(page, "Map");
    await sees(page, "by the model's embeddings");
    await page.goto(`${server.url}/#/search?q=aspirin`);
    await sees(page, /the model puts the chance at (under )?\d+%/);
    await page.getByLabel("Mode").selectOption("fast");
    await sees(page, "distance ≈");
    await follow(page, "Train");
    await press(page, "Remove it");
    await sees(page, "There is no model yet");
  },
  { commands: [["load", drugs]] },
);
