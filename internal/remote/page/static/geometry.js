// Points in the plane.

/** @typedef {{x: number, y: number}} Point */

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/** The direction from a to b, in radians. @param {Point} a @param {Point} b */
export const bearing = (a, b) => Math.atan2(b.y - a.y, b.x - a.x);

/** @param {Point} from @param {number} angle @returns {Point} */
export const step = (from, angle, length = 1) => ({ x: from.x + length * Math.cos(angle), y: from.y + length * Math.sin(angle) });

/** @param {Point} a @param {Point} b @returns {Point} */
export const midpoint = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** Returns the item of the least finite cost. @template T @param {T[]} items @param {(item: T) => number} cost */
export function least(items, cost) {
  let [best, lowest] = [/** @type {T | undefined} */ (undefined), Number.POSITIVE_INFINITY];
  for (const item of items) {
    const price = cost(item);
    if (price < lowest) [best, lowest] = [item, price];
  }
  return best;
}

/** @param {Point[]} points */
export function bounds(points) {
  const [xs, ys] = [points.map((p) => p.x), points.map((p) => p.y)];
  return { left: Math.min(...xs), right: Math.max(...xs), low: Math.min(...ys), high: Math.max(...ys) };
}

/** The directions of the arrow keys, with y up. */
export const arrows = new Map([
  ["ArrowRight", 0],
  ["ArrowUp", Math.PI / 2],
  ["ArrowLeft", Math.PI],
  ["ArrowDown", -Math.PI / 2],
]);

/** Returns the point that is next in a direction. @template {Point} P @param {P[]} points @param {Point} from @param {number} angle */
export function next(points, from, angle) {
  return least(points, (p) => {
    const ahead = Math.cos(bearing(from, p) - angle);
    return ahead > 0.3 && distance(from, p) > 1e-9 ? distance(from, p) / ahead : Number.POSITIVE_INFINITY;
  });
}
