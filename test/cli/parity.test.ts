import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";
import { sarifErrors } from "../support/sarif.js";

const CONFIG = "livegate.config.jsonc";
const KILN = `
  -- ${CONFIG} --
  {
    "parity": {
      "kiln": {
        "payload": ["src"], // all of it
        "backends": { "gas": { "files": ["gas"] }, "wood": { "files": ["wood"] } },
        "keys": { "byDesign": { "KILN_VALVE": "no <b>valve</b> | pipe\\u001b[2J" } }
      }
    }
  }
  -- src/kiln.js --
  export const { KILN_HEAT, KILN_VALVE, KILN_ALARM, KILN_DEBUG } = process.env;
  -- gas/fire.service --
  [Service]
  Environment=KILN_HEAT=s3cret KILN_VALVE=s3cret KILN_ALARM=s3cret
  -- wood/fire.service --
  [Service]
  Environment=KILN_HEAT=s3cret
  -- wood/sweep.service --
  [Service]
  ExecStart=/bin/true
`;

test("the manual's example prints what the manual says", async () => {
  const page = fs.readFileSync(path.join(CHECKOUT, "docs/parity.md"), "utf8");
  const blocks = page.matchAll(/^```\w+ title="(.+)"\n([^]*?)^```/gm);
  const { root } = createProject(
    Object.fromEntries(Array.from(blocks, ([, name, text]) => [name, text])),
  );
  const { status, stdout } = await livegate(root, "parity");
  expect(stdout).toContain(/^```text\n([^]*?)^```/m.exec(page)[1]);
  expect(stdout).toContain(
    "SHOP_WEBHOOK_SECRET, which it gets in compose (compose.yaml:6) but not in k8s",
  );
  expect(status).toBe(1);
});

test("every format reports the gaps, and none shows a value or a control character", async () => {
  const { root } = createProject(KILN);
  const formats = ["text", "json", "markdown", "sarif", "github"];
  const runs = await Promise.all(
    formats.map((format) => livegate(root, "parity", "--format", format)),
  );
  for (const { status, stdout } of runs) {
    expect(status).toBe(1);
    expect(stdout).toMatch(/reads KILN_ALARM[^]*The service sweep/);
    expect(stdout).not.toContain("s3cret");
    expect(stdout).not.toContain("\u001b");
  }
  const [, json, markdown, sarif] = runs;
  expect(json.json().groups).toMatchObject([
    {
      name: "kiln",
      keys: [
        {
          name: "KILN_ALARM",
          status: "undeclared",
          backends: [
            { name: "gas", has: true, file: "gas/fire.service", line: 2 },
            { name: "wood", has: false },
          ],
        },
        { name: "KILN_DEBUG", status: "optional" },
        { name: "KILN_HEAT", status: "same" },
        { name: "KILN_VALVE", status: "byDesign", reason: expect.stringContaining("valve") },
      ],
      services: [{ status: "same" }, { name: "sweep", status: "undeclared" }],
    },
  ]);
  expect(markdown.stdout).toContain("| `KILN_ALARM` | yes | **no** | **not declared** |");
  expect(markdown.stdout).toContain(
    "| by design: no \\<b\\>valve\\</b\\> \\| pipe\\\\u001b\\[2J |",
  );
  expect(sarifErrors(sarif.json())).toEqual([]);
});

describe("--declare", () => {
  test("passes today, keeps comments, and fails on the next gap", async () => {
    const project = createProject(KILN);
    project.write({ [CONFIG]: `\uFEFF${project.read(CONFIG).replaceAll("\n", "\r\n")}` });
    const declared = await livegate(project.root, "parity", "--declare", "#7");
    expect(declared.status).toBe(0);
    expect(declared.stdout).toMatch(
      /KILN_ALARM +yes +no +known gap: #7[^]*sweep +no +yes +known gap: #7/,
    );
    const text = project.read(CONFIG);
    expect(text).toMatch(/^\uFEFF[^]*\/\/ all of it\r\n/);
    expect(text).not.toMatch(/[^\r]\n/);

    await livegate(project.root, "parity", "--declare", "#8");
    expect(project.read(CONFIG)).toBe(text);
    project.write({ "wood/more.env": "KILN_DEBUG=1\n" });
    expect((await livegate(project.root, "parity")).status).toBe(1);
  });

  test("leaves a read-only configuration as it is", async () => {
    const project = createProject(KILN);
    const text = project.read(CONFIG);
    fs.chmodSync(project.path(CONFIG), 0o444);
    const { status, stderr } = await livegate(project.root, "parity", "--declare", "#7");
    expect([status, stderr]).toEqual([2, expect.stringContaining("it is read-only")]);
    expect(project.read(CONFIG)).toBe(text);
  });

  test("writes nothing without an issue, or while a backend cannot be checked", async () => {
    const project = createProject(KILN);
    const text = project.read(CONFIG);
    expect((await livegate(project.root, "parity", "--declare", " ")).status).toBe(2);
    project.remove("wood");
    const { status, stderr } = await livegate(project.root, "parity", "--declare", "#7");
    expect([status, stderr]).toEqual([2, expect.stringContaining("Backend wood")]);
    expect(project.read(CONFIG)).toBe(text);
  });
});

test.each(["parity", "check"])(
  "%s lists a backend that matches nothing as unchecked",
  async (command) => {
    const project = createProject(KILN);
    project.remove("wood");
    const result = await livegate(project.root, command, "--format", "json");
    expect(result.status).toBe(2);
    expect(result.json()).toMatchObject({
      findings: [],
      unchecked: [
        { file: CONFIG, reason: "Backend wood of parity group kiln matches no file: wood." },
      ],
    });
  },
);

test("checking one backend's file surfaces the gap that it causes elsewhere", async () => {
  const { root } = createProject(KILN);
  const { findings } = (
    await livegate(root, "check", "wood/fire.service", "--format", "json")
  ).json();
  expect(findings.map(({ file }) => file)).toEqual(["src/kiln.js", "wood/sweep.service"]);
});

describe("with no group", () => {
  const SHOP = {
    "src/main.js": "use(process.env.SHOP_URL, process.env.SHOP_NAME, process.env.SHOP_PIN);",
    Dockerfile: "FROM node:22\nCOPY . .\nCMD node src/main.js\n",
    "compose.yaml":
      "services:\n  web:\n    build: .\n    environment: [SHOP_URL, SHOP_NAME, SHOP_PIN]\n",
  };
  const UNIT = {
    "units/shop.service":
      "[Service]\nExecStart=/usr/bin/node /opt/shop/src/main.js\nEnvironment=SHOP_URL=a SHOP_NAME=b\n",
  };

  test("it shows the backends that run the same code, and fails no build", async () => {
    const { root } = createProject({ ...SHOP, ...UNIT });
    const { status, stdout } = await livegate(root, "parity");
    expect(status).toBe(0);
    expect(stdout).toMatch(/Key +compose +systemd[^]*SHOP_PIN +yes +no[^]*livegate init/);
    expect((await livegate(root, "check")).status).toBe(0);
    expect((await livegate(root, "parity", "--declare", "X-1")).status).toBe(2);
  });

  test("it says why it finds none, and so does init", async () => {
    const { root } = createProject(SHOP);
    for (const command of [["parity"], ["init", "--dry-run"]]) {
      const { status, stdout } = await livegate(root, ...command);
      expect([status, stdout]).toEqual([
        0,
        expect.stringMatching(/only one deployment.*compose\.yaml/),
      ]);
    }
  });
});
