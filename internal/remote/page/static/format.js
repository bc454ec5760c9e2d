// Words and numbers as the page shows them.

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** @param {number} x */
export const number = (x) => grouped.format(x);

/** Rounds to three significant digits. @param {number} x */
export const rough = (x) => String(Number(Number(x).toPrecision(3)));

/** @param {number} n @param {string} one @param {string} many */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.9995) return `${rough(seconds * 1000)} ms`;
  return seconds < 120 ? `${rough(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Returns each value with the times that it occurs, the commonest first. @param {string[]} values */
export function tally(values) {
  /** @type {Map<string, number>} */
  const times = new Map();
  for (const value of values) times.set(value, (times.get(value) ?? 0) + 1);
  return [...times].sort((a, b) => b[1] - a[1]);
}
