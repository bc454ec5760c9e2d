// A server that is slow, gone, read-only or locked; and a narrow screen.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { card, cards, download, drop, drugs, enter, follow, job, press, sees, settled } from "./browser.js";

/** Serves the page below a prefix, and keeps back what follows an interim result until it is told. @param {string} target */
async function slowProxy(target) {
  /** @type {{finish: () => void, cut: () => void}[]} */
  const held = [];
  const proxy = createServer((from, to) => {
    const forward = request(target + from.url?.replace("/prefix", ""), { method: from.method, headers: from.headers }, async (answer) => {
      const body = Buffer.concat(await answer.toArray());
      const interim = body.indexOf('"interim":true}\n');
      to.writeHead(answer.statusCode ?? 500, answer.headers);
      if (interim < 0) return void to.end(body);
      const end = body.indexOf("\n", interim) + 1;
      held.push({ finish: () => to.end(body.subarray(end)), cut: () => to.destroy() });
      to.write(body.subarray(0, end));
    });
    from.pipe(forward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (proxy.address());
  return { url: `http://127.0.0.1:${port}/prefix/`, held, stop: () => proxy.close().closeAllConnections() };
}

job("shows hits before they are proven, and says when it is stopped or cut off", async (page, server) => {
  const proxy = await slowProxy(server.url);
  try {
    await page.goto(`${proxy.url}#/search?q=aspirin&mode=exact`);
    await sees(page, "12 hits so far");
    assert.equal(await page.locator(".card svg").count(), 12);
    proxy.held.pop()?.finish();
    await sees(page, "proven to be the nearest");

    await enter(page, "Query", "caffeine");
    await sees(page, "hits so far");
    await press(page, "Stop");
    await sees(page, "Stopped, so this answer is incomplete");
    await card(page, "theophylline").waitFor();

    await enter(page, "Query", "diazepam");
    await card(page, "oxazepam").waitFor();
    proxy.held.pop()?.cut();
    await sees(page.getByRole("alert"), "Check that simdb is still serving");
    await press(page, "Try again");
    await sees(page, "hits so far");
  } finally {
    proxy.stop();
  }
});

job("keeps the case of a file's name, and gives a wildcard no weight", async (page, server) => {
  await page.goto(`${server.url}/#/search?q=c1ccccc1*`);
  await sees(page, /^C6H5\*$/);
  await drop(page, { "notes.txt": "These are only notes." });
  await sees(page.getByRole("alert"), /^notes\.txt: /);
});

job("says that a server takes no writes", async (page, server) => {
  for (const view of ["load", "train"]) {
    await page.goto(`${server.url}/#/${view}`);
    await sees(page.getByRole("alert"), "start the server without --readonly");
  }
});

job(
  "asks for a token, or takes it from the URL",
  async (page, server) => {
    await page.goto(`${server.url}/#/search?q=aspirin`);
    await sees(page, "This server needs a token");
    await enter(page, "Token", "wrong");
    await sees(page, "did not accept");
    await enter(page, "Token", "open+sesame");
    await sees(page, "12 hits");
    assert.match(await download(page, "SDF"), /M {2}END/);

    await page.evaluate(() => sessionStorage.clear());
    await page.goto(`${server.url}/#token=open+sesame`);
    await sees(page, "acetazolamide");
    assert.doesNotMatch(page.url(), /sesame/);
  },
  { token: "open+sesame", commands: [["load", drugs]] },
);

job("fits a narrow screen", async (page, server) => {
  await page.setViewportSize({ width: 340, height: 700 });
  for (const view of ["", "search?q=aspirin", "record?q=atorvastatin", "compare?a=aspirin&b=atorvastatin", "clusters", "map?colour=use"]) {
    await page.goto(`${server.url}/#/${view}`);
    await page.locator(".picture, canvas").first().waitFor();
    await settled(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `#/${view} is too wide`);
  }
  await follow(page, "Browse");
  await sees(page, "acetazolamide");
  assert.equal((await cards(page)).length, 30);
});
