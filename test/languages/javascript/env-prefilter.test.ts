import { expect, test } from "vitest";
import { mayTouchEnvironment } from "#languages/javascript/env-prefilter";

const OBJECT = "{ SHOP_URL: url }";

test.each([
  "process?.env.PORT",
  'process["env"]',
  "const { env } = process;",
  'import { env } from "node:process";',
  'const host = require("process");',
  'import { SHOP_URL } from "$env/static/private";',
  "vi.stubEnv(key, value)",
  "const ENV_SHAPE = z.object({})",
  `spawn(program, { env: ${OBJECT} })`,
  `const env = ${OBJECT};\nspawn(program, { env });`,
  `const given: Variables = ${OBJECT};\nspawn(program, { env: given });`,
  `const env = Object.assign(${OBJECT}, more);\nspawn(program, { env });`,
  `const make = () => (${OBJECT});\nspawn(program, { env: await make() });`,
])("%j is parsed", (text) => {
  expect(mayTouchEnvironment(text)).toBe(true);
});

test.each([
  'const words = ["problem", "process"];',
  "const envelopeSchema = z.object({})",
  `log(${OBJECT});\nconst run = ({ env }) => send({ env });`,
  `log(${OBJECT});\nsend({ env: request.environment });`,
  `log(${OBJECT});\nconst env = await store.find(id);\nsend({ env });`,
])("%j is not", (text) => {
  expect(mayTouchEnvironment(text)).toBe(false);
});
