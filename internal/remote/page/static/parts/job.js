// A job of the server as a panel, from its upload to its end. It runs on if the page is closed.

import { cancelJob, checkWritable, followJob, is, startJob } from "../api.js";
import { collection, survey } from "../collection.js";
import { h } from "../dom.js";
import { explain, Meter, notice } from "./output.js";

export class JobPanel {
  /** Is empty until the server has the job. */
  id = "";
  body = h("div");
  #upload = new AbortController();
  #meter = new Meter("Cancel", () => (this.id ? cancelJob(this.id).catch((error) => this.#fail(error)) : this.#upload.abort()));
  #take;
  #cancelled;

  /** @param {string} title @param {string} cancelled says what is left after that @param {(row: Wire.Row, body: HTMLElement) => void} take */
  constructor(title, cancelled, take) {
    this.element = h("article", { class: "panel job", "aria-busy": "true" }, h("h2", {}, title), this.#meter.element, this.body);
    this.#cancelled = cancelled;
    this.#take = take;
  }

  /** Starts the job, and follows it. @param {Wire.Request} request @param {File[]} files */
  async start(request, files = []) {
    try {
      await checkWritable(this.#upload.signal); // or else the refusal would wait for the whole upload
      this.id = await startJob(request, files, this.#upload.signal, (done, total) => this.#meter.say("Sending…", done, total));
    } catch (error) {
      this.#fail(error);
      return this.#end();
    }
    await this.follow(this.id);
  }

  /** @param {string} id */
  async follow(id) {
    this.id = id;
    try {
      for await (const row of followJob(id)) {
        if (row.progress) this.#meter.report(row.progress);
        this.#take(row, this.body);
      }
    } catch (error) {
      this.#fail(error);
    }
    collection.version++;
    await survey().catch(() => {}); // the next request will say what is wrong
    this.#end();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (is(error, "canceled")) this.body.before(notice("warning", `Cancelled. ${this.#cancelled}`));
    else this.body.before(this.#upload.signal.aborted ? notice("warning", "Cancelled before anything was stored.") : explain(error));
  }

  #end() {
    this.#meter.element.remove();
    this.element.ariaBusy = "false";
  }
}

/** @param {Wire.Job} job */
export const startedAt = (job) => new Date(job.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
