import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const SCHEMA = require.resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// The schema is draft 4, which the Ajv that comes with it still reads.
const requireBeside = createRequire(SCHEMA);
const Ajv = requireBeside("ajv");
const validate = new Ajv({ schemaId: "auto", format: "full", allErrors: true })
  .addMetaSchema(requireBeside("ajv/lib/refs/json-schema-draft-04.json"))
  .compile(require(SCHEMA));

/** Where a log breaks the SARIF 2.1.0 schema. */
export function sarifErrors(log: unknown) {
  return validate(log) ? [] : validate.errors;
}
