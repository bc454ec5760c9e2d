// Colours for the values of a field: a ramp for numbers, and a palette for classes.

import { h } from "../dom.js";
import { number, rough, tally } from "../format.js";

const palette = ["#2f7de1", "#e8833a", "#12a37f", "#d6455d", "#8e63ce", "#b8a000", "#27b2cc", "#d96fc0", "#8c6d4f"];
const none = "#9aa1a9";

/** Runs from violet through green to yellow, and grows lighter all the way. @param {number} share */
const ramp = (share) => `oklch(${0.45 + 0.38 * share} 0.16 ${300 - 205 * share})`;

/** @param {string} colour */
function swatch(colour) {
  const element = h("i", { class: "swatch" });
  element.style.background = colour;
  return element;
}

/** Returns the colour of each value, and a legend. An empty value is a missing one. @param {string[]} values */
export function colour(values) {
  const classes = tally(values.filter(Boolean));
  const numbers = Float64Array.from(values.map((value) => Number(value || Number.NaN)).filter(Number.isFinite)).sort();
  /** @param {string} colour @param {string} text */
  const entry = (colour, text) => h("span", {}, swatch(colour), text);

  if (classes.length > 2 && numbers.length > 0.9 * values.filter(Boolean).length) {
    const outliers = Math.floor(numbers.length / 50); // at each end, which would leave the rest one colour
    const [low = 0, high = 0] = [numbers.at(outliers), numbers.at(-1 - outliers)];
    const share = (/** @type {number} */ x) => Math.min(Math.max((x - low) / (high - low || 1), 0), 1);
    const bar = swatch(`linear-gradient(to right, ${[0, 0.25, 0.5, 0.75, 1].map(ramp).join()})`);
    bar.classList.add("ramp");
    return {
      colours: values.map((value) => (value && Number.isFinite(Number(value)) ? ramp(share(Number(value))) : none)),
      legend: [h("span", {}, `≤ ${rough(low)}`, bar, `≥ ${rough(high)}`), numbers.length < values.length && entry(none, "no number")],
    };
  }
  const named = classes.slice(0, palette.length);
  const of = new Map(named.map(([value], i) => [value, palette[i] ?? none]));
  const rest = values.length - named.reduce((sum, [, n]) => sum + n, 0);
  return {
    colours: values.map((value) => of.get(value) ?? none),
    legend: [
      ...named.map(([value, n]) => entry(of.get(value) ?? none, `${value} (${number(n)})`)),
      rest > 0 && entry(none, `other or none (${number(rest)})`),
    ],
  };
}

export const plain = palette[0] ?? none;
