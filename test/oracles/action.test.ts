import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { livegate, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

const read = (file: string) => fs.readFileSync(path.join(CHECKOUT, file), "utf8");

test("actionlint accepts the action, its steps, the manual's workflow and init's", async () => {
  const { inputs, runs } = parse(read("action.yml"));
  // It looks into the steps of workflows only.
  const asWorkflow = {
    on: {
      workflow_call: {
        inputs: Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }])),
      },
    },
    jobs: { steps: { "runs-on": "ubuntu-latest", steps: runs.steps } },
  };
  const manual = read("docs/adoption.md")
    .split('title=".github/workflows/livegate.yml"\n')[1]
    .split("```")[0];
  const started = createProject({ "package.json": "{}", ".github/workflows/ci.yml": "on: push" });
  await livegate(started.root, "init");
  const files = {
    ".github/workflows/init.yml": started.read(".github/workflows/livegate.yml"),
    "action.yml": read("action.yml"),
    ".github/workflows/steps.yml": stringify(asWorkflow),
    ".github/workflows/manual.yml": manual.replace(/uses: OWNER.*/, "uses: ./"),
  };
  expect(await run(createProject(files, { git: true }).root, "actionlint", [])).toMatchObject({
    status: 0,
    stdout: "",
  });
});
