import { splitFiles } from "../support/project.js";

/** One retyped key, and one drifted key in Compose. */
export const SHOP = splitFiles(`
  -- package.json --
  { "name": "shop", "type": "module" }
  -- src/keys.ts --
  export const QUEUE_ENV = "SHOP_QUEUE_NAME";
  export const queue = () => process.env[QUEUE_ENV];
  export const limit = () => process.env.SHOP_RETRY_LIMIT;
  -- src/worker.ts --
  export const name = process.env.SHOP_QUEUE_NAME;
  -- compose.yaml --
  services:
    api:
      build: .
      environment:
        SHOP_QUEUE_NAME: s3cret-value
        SHOP_RETRY_LIMT: "3"
`);

export const FIXED_WORKER =
  /^import \{ QUEUE_ENV \} from "\.\/keys(\.js)?";\n+export const name = process\.env\[QUEUE_ENV\];\n$/;
export const RETYPED = "no-retyped-env-key SHOP_QUEUE_NAME";
export const DRIFTED = "no-drifted-env-key SHOP_RETRY_LIMT";

/** A key that one backend forgets, an entry in two tables, and one that excuses nothing. */
export const BACKENDS = splitFiles(`
  -- livegate.config.jsonc --
  {
    "parity": {
      "shop": {
        "payload": ["app/**"],
        "backends": { "cloud": { "files": ["cloud/**"] }, "metal": { "files": ["metal/**"] } },
        "keys": {
          "byDesign": {
            "SHOP_REGION": "metal has no regions",
            "SHOP_GONE": "left over"
          },
          "knownGaps": {
            "SHOP_REGION": "not ported yet"
          }
        }
      }
    }
  }
  -- app/main.ts --
  export const region = process.env.SHOP_REGION;
  export const bucket = process.env.SHOP_BUCKET;
  export const colour = process.env.SHOP_COLOUR;
  -- cloud/.env --
  SHOP_REGION=north
  SHOP_BUCKET=files
  SHOP_COLOUR=red
  -- metal/.env --
  SHOP_COLOUR=red
`);

export const GATE = splitFiles(`
  -- test/mail.test.ts --
  import { test } from "vitest";
  test.skipIf(!process.env.MAIL_SANDBOX_TOKEN)("sends", () => {});
  -- .github/workflows/ci.yml --
  on: push
  jobs:
    mail:
      runs-on: ubuntu-latest
      steps:
        - run: npx vitest run test/mail.test.ts
`);

export const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export const PYTHON_SHOP = {
  "shop/__init__.py": "",
  "shop/keys.py":
    'import os\nQUEUE_ENV = "SHOP_QUEUE_NAME"\ndef queue():\n    return os.getenv(QUEUE_ENV)\n',
  "shop/worker.py": 'import os\nname = os.getenv("SHOP_QUEUE_NAME")\n',
  "compose.yaml":
    "services:\n  api:\n    build: .\n    environment:\n      SHOP_QUEUE_NAME: jobs\n",
};
export const FIXED_PYTHON_WORKER =
  "import os\nfrom shop.keys import QUEUE_ENV\nname = os.getenv(QUEUE_ENV)\n";
