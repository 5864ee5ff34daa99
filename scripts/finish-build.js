// What tsc cannot write: the CommonJS marker, the command's mode and the configuration's schema.
import { chmodSync, writeFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { configSchema } from "../dist/packages/config/schema.js";

writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
chmodSync("dist/packages/cli/bin.js", 0o755);
writeFileSync("schema.json", `${JSON.stringify(toJsonSchema(configSchema), null, 2)}\n`);
