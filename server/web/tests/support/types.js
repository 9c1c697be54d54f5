// Writes src/protocol.d.ts from the schema that the server generates from the protocol crate.

import { writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import { startServer } from "./server.js";

const server = await startServer();
const schema = await fetch(`${server.url}api/schema`)
  .then((response) => response.json())
  .finally(() => server.stop());

// The generator ignores what stands beside a `$ref`, and copies a type that has a description there.
const readable = JSON.parse(JSON.stringify(schema), (_, node) => {
  if (typeof node?.$ref !== "string") return node;
  const { $ref, properties, required } = node;
  return properties ? { allOf: [{ $ref }, { type: "object", properties, required }] } : { $ref };
});
readable.anyOf = Object.keys(schema.$defs).map((name) => ({ $ref: `#/$defs/${name}` }));

writeFileSync(
  new URL("../../src/protocol.d.ts", import.meta.url),
  await compile(readable, "Protocol", { additionalProperties: false, ignoreMinAndMaxItems: true }),
);
