// The one browser of all the tests: that which $SIMDB_BROWSER names.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "./launch.js";
import { Server } from "./server.js";

/** @import { Locator, Page } from "playwright-core" */

export const drugs = `${process.env.SIMDB_SOURCE}/tools/simdb-shell/internal/sample/drugs.tsv`;

const [browser, shared] = await Promise.all([launch(), Server.start({ commands: [["load", drugs]], readOnly: true })]);
const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
context.setDefaultTimeout(60_000); // only a failure waits so long
after(() => Promise.all([browser.close(), shared.stop()]));

/**
 * Declares a test with a tab of its own, and a server of its own or else one of the sample drugs that
 * takes no writes. It fails if the page throws, breaks its policy, or asks another host for anything.
 * @param {string} name @param {(page: Page, server: Server) => Promise<void>} body @param {Parameters<typeof Server.start>[0]} [own]
 */
export function job(name, body, own) {
  test(name, async () => {
    const [page, server] = await Promise.all([context.newPage(), own ? Server.start(own) : shared]);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(`${error.stack}`));
    page.on(
      "console",
      (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && faults.push(message.text()),
    );
    page.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && faults.push(request.url()));
    try {
      await body(page, server);
      assert.deepEqual(faults, []);
    } catch (error) {
      console.error(faults, page.url(), await page.locator("body").innerText());
      throw error;
    } finally {
      await page.close();
      if (own) await server.stop();
    }
  });
}

/** Waits for some text to be seen. @param {Page | Locator} within @param {string | RegExp} text */
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

/** @param {Page | Locator} within @param {string} name */
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** @param {Page | Locator} within @param {string} name */
export const follow = (within, name) => within.getByRole("link", { name, exact: true }).first().click();

/** @param {Page} page @param {string} label @param {string} text */
export async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

/** Waits until the view has its answer. @param {Page} page */
export const settled = (page) => page.locator('main .output[aria-busy="false"]').first().waitFor();

/** Returns the ids on the cards, once the view has its answer. @param {Page} page */
export async function cards(page) {
  await settled(page);
  return page.locator(".card h3").allTextContents();
}

/** @param {Page} page @param {string} id */
export const card = (page, id) => page.locator(".card", { has: page.getByRole("heading", { name: id, exact: true }) });

/** Drops files on the page. @param {Page} page @param {Record<string, string>} files */
export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    for (const type of ["dragover", "drop"]) document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true }));
  }, files);
}

/** Returns the text of a download from the menu. @param {Page} page @param {string} format */
export async function download(page, format) {
  await page.getByText("Download", { exact: true }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, format)]);
  return Buffer.concat(await (await file.createReadStream()).toArray()).toString();
}
