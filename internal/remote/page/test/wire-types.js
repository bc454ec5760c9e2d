// Prints the server's OpenAPI schemas as TypeScript declarations, against which the page is checked.

import { Server } from "./server.js";

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [type]
 * @property {string[]} [enum]
 * @property {Schema[]} [anyOf]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [additionalProperties]
 */

/** @param {Schema} schema @returns {string} */
function typeOf({ $ref, type, enum: choices, anyOf, items, properties, required, additionalProperties }) {
  if ($ref) return $ref.replace(/.*\//, "");
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (items) return `Array<${typeOf(items)}>`;
  if (additionalProperties) return `{ [name: string]: ${typeOf(additionalProperties)} }`;
  if (type !== "object") return type === "integer" ? "number" : `${type}`;
  const members = Object.entries(properties ?? {}).map(([name, s]) => `"${name}"${required?.includes(name) ? "" : "?"}: ${typeOf(s)}`);
  return `{ ${members.join("; ")} }`;
}

const server = await Server.start();
try {
  const response = await fetch(`${server.url}/v1/openapi.json`);
  /** @type {{components: {schemas: Record<string, Schema>}}} */
  const { components } = await response.json();
  console.log("declare namespace Wire {");
  for (const [name, schema] of Object.entries(components.schemas)) console.log(`  type ${name} = ${typeOf(schema)};`);
  console.log("}");
} finally {
  await server.stop();
}
