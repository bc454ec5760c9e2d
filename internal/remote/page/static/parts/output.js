// The part of a view that has its answer, in every state: slow, stopped, failed or done.

import { Failure, setToken, token, withoutPlace } from "../api.js";
import { button, fill, h } from "../dom.js";
import { capitalised, duration, number } from "../format.js";
import { refresh } from "../route.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} Task
 * @property {AbortSignal} signal ends when the answer is no longer wanted
 * @property {(...content: Child[]) => void} show replaces the answer so far
 * @property {Meter} meter
 */

/** @param {"info" | "warning" | "error"} level @param {Child[]} content */
export const notice = (level, ...content) =>
  h("div", { class: `notice ${level}`, role: level === "error" ? "alert" : "status" }, ...content);

const advice = new Map([
  ["unreachable", "Check that simdb is still serving."],
  ["read_only", "To load or train, start the server without --readonly."],
  ["busy", "Wait a moment."],
  ["no_model", "Get a model under Train, or choose another mode."],
  ["not_found", "Check the spelling, or pick a record in Browse."],
  ["too_few_pairs", "Load more graphs first."],
  ["schema", "The first load fixed how graphs are read. Other settings need another database."],
]);

function tokenForm() {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "aria-label": "Token" });
  const form = h("form", { class: "bar" }, input, h("button", { class: "primary" }, "Connect"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setToken(input.value.trim());
    refresh();
  });
  const why = token() ? "The server did not accept that token." : "This server needs a token.";
  return notice(
    "warning",
    h("p", {}, h("strong", {}, why), " Enter the SIMDB_TOKEN that it was started with. This tab alone keeps it."),
    form,
  );
}

/** Says what went wrong, and what to do. @param {unknown} error */
export function explain(error) {
  const { status, kinds = [], file } = error instanceof Failure ? error.detail : {};
  if (status === 401) return tokenForm();
  const text = withoutPlace(error instanceof Error ? error.message : String(error));
  const message = /^[a-z]+ /.test(text) && !(file && text.startsWith(file)) ? capitalised(text) : text; // a name keeps its case
  const passing = kinds.some((kind) => ["unreachable", "busy", "closed"].includes(kind));
  const remedies = kinds.flatMap((kind) => advice.get(kind) ?? []);
  return notice("error", `${message}. ${remedies.join(" ")} `, passing && button("Try again", refresh));
}

const stages = new Map([
  ["load", "Reading"],
  ["label", "Labelling pairs"],
  ["teacher", "Training the teacher"],
  ["student", "Training the student"],
  ["embed", "Embedding"],
  ["recall", "Measuring recall"],
]);

/** A bar of progress, with a button that ends the work. */
export class Meter {
  #bar = h("progress", { "aria-label": "Progress" });
  #text = h("span");

  /** @param {string} label @param {() => unknown} stop */
  constructor(label, stop) {
    this.element = h("div", { class: "meter" }, this.#bar, this.#text, button(label, stop));
    this.say("Working…");
  }

  /** @param {string} text */
  say(text, done = 0, total = 0) {
    this.#text.textContent = text;
    if (total > 0) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
  }

  /** @param {Wire.Progress} progress */
  report({ stage, done, total, remaining }) {
    const of = total > 0 ? ` of ${number(total)}` : "";
    const left = remaining >= 1 ? `, about ${duration(Math.round(remaining))} left` : "";
    this.say(`${stages.get(stage) ?? capitalised(stage)}: ${number(done)}${of}${left}`, done, total);
  }
}

/** Work shows only after so many milliseconds, so that a quick answer neither flickers nor waits for a frame. */
const patience = 300;

export class Output {
  element = h("section", { class: "output" });
  #running = new AbortController();

  cancel() {
    this.#running.abort();
  }

  /** Ends any earlier work. Its answer stays, dimmed, until there is a new one. @param {(task: Task) => Promise<void>} work */
  async run(work) {
    this.cancel();
    const running = new AbortController();
    const { signal } = running;
    const { element } = this;
    this.#running = running;

    /** @param {Child[]} content */
    const show = (...content) => {
      signal.throwIfAborted();
      const focused = document.activeElement;
      fill(element, ...content).classList.remove("stale");
      if (focused instanceof HTMLElement && element.contains(focused)) focused.focus({ preventScroll: true }); // moving it took that away
    };
    const meter = new Meter("Stop", () => {
      const partial = element.classList.contains("stale") ? [] : [...element.children];
      const text = partial.length > 0 ? "Stopped, so this answer is incomplete. " : "Stopped before there was an answer. ";
      show(notice("warning", text, button("Run again", refresh)), ...partial);
      running.abort();
    });
    element.classList.add("stale");
    element.ariaBusy = "true";
    meter.element.classList.add("floating");
    const slow = setTimeout(() => {
      element.classList.add("slow");
      document.body.append(meter.element);
    }, patience);
    try {
      await work({ signal, show, meter });
    } catch (error) {
      if (!signal.aborted) show(explain(error));
    } finally {
      clearTimeout(slow);
      meter.element.remove();
      if (this.#running === running) {
        element.ariaBusy = "false";
        element.classList.remove("slow");
      }
    }
  }
}
