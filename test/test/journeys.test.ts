import { describe, expect, onTestFinished, test } from "vitest";
import { livegate, run } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { startInstance } from "./instance.js";
import { LINKS, RUNNERS } from "./runners.js";

const REASON = 'journey needs a "real" provider key';

const gateModule = ({ url, closedUrl }) => `
  const fs = require("node:fs");
  const { defineGate } = require("eslint-plugin-livegate/test");

  async function get(question, agent, signal) {
    const base = agent === "refusing" ? "${closedUrl}" : "${url}";
    const response = await fetch(base + "/" + question + "/" + agent, { signal });
    if (!response.ok) throw new Error("HTTP " + response.status);
    return response.json();
  }
  const options = {
    reason: '${REASON}',
    timeout: 60_000,
    checks: {
      routed: async (agent, { signal }) => {
        const { mode } = await get("mode", agent, signal);
        return { ok: mode !== "not_configured", detail: mode };
      },
      credential: async (agent) => (await get("credential", agent)).present,
    },
  };
  const usual = defineGate(options);
  const special = {
    hanging: defineGate({ ...options, timeout: 100 }),
    excused: defineGate({ ...options, onUnreadable: "skip" }),
  };
  exports.gateFor = (agent) => special[agent] ?? usual;
  exports.log = (line) => fs.appendFileSync("log.txt", line + "\\n");
  exports.answer = (agent) => (exports.log("body " + agent), get("answer", agent));
`;

/** Runs one test for each agent, behind the gate. */
async function runJourneys(runner, agents) {
  const instance = await startInstance();
  onTestFinished(instance.stop);
  const isCommonJs = runner.file.endsWith(".cjs");
  const project = createProject(
    {
      ...runner.config,
      "package.json": "{}",
      "livegate.config.json": JSON.stringify({ skips: { allow: { [REASON]: "forks have none" } } }),
      "gate.cjs": gateModule(instance),
      [runner.file]: `${runner.header}
        ${isCommonJs ? 'const gates = require("./gate.cjs");' : 'import gates from "./gate.cjs";'}
        describe("journey", () => {
          for (const agent of ${JSON.stringify(agents)}) {
            test(agent, ${runner.opening} {
              try {
                await gates.gateFor(agent).skipUnless(${runner.context}, agent);
                await gates.answer(agent);
              } finally {
                gates.log("clean-up " + agent);
              }
            });
          }
        });`,
    },
    { link: LINKS },
  );
  const statuses = new Set();
  for (const command of runner.commands) {
    statuses.add((await run(project.root, process.execPath, command)).status);
  }
  const logged = (kind) => [
    ...new Set(project.read("log.txt").match(new RegExp(`(?<=^${kind} ).*`, "gm"))),
  ];
  const audit = async (report) => {
    const { status, json } = await livegate(project.root, "skips", report, "--format", "json");
    const reasons = Object.fromEntries(json().skips.map((skip) => [skip.test, skip.reason]));
    return { status, reasons };
  };
  return { project, requests: instance.requests, statuses: [...statuses], logged, audit };
}

describe.each(Object.entries(RUNNERS))("in %s", (_, runner) => {
  test("what the instance says about each subject decides, and the audit accepts it", async () => {
    const agents = ["keyed", "unconfigured", "subscribed", "stranded"];
    const { statuses, logged, requests, audit } = await runJourneys(runner, agents);

    expect(statuses).toEqual([0]);
    expect(logged("body")).toEqual(["keyed", "subscribed"]);
    expect(logged("clean-up")).toEqual(agents);
    expect(requests).toEqual(expect.arrayContaining(agents.map((agent) => `mode ${agent}`)));
    for (const report of runner.reports) {
      expect(await audit(report)).toEqual({
        status: 0,
        reasons: {
          "journey > unconfigured": `${REASON} (unconfigured: check "routed" failed: not_configured)`,
          "journey > stranded": `${REASON} (stranded: check "credential" failed)`,
        },
      });
    }
  });

  test("an invalid credential or an unreadable instance fails the test, or else the audit", async () => {
    const agents = ["revoked", "refusing", "erroring", "garbled", "fieldless", "hanging"];
    const { project, statuses, logged, audit } = await runJourneys(runner, [...agents, "excused"]);

    expect(statuses).not.toContain(0);
    expect(logged("body")).toEqual(["revoked"]);
    const report = runner.reports.at(-1);
    expect(await audit(report)).toEqual({
      status: 1,
      reasons: {
        "journey > excused": 'could not read the instance (excused: check "routed": HTTP 500)',
      },
    });
    const text = project.read(report).replace(/\\"|&(amp;)?quot;/g, '"');
    expect(text).toContain("HTTP 401");
    expect(text).toContain('refusing: check "routed": fetch failed: connect ECONNREFUSED');
    expect(text).toContain('erroring: check "routed": HTTP 500');
    expect(text).toContain('garbled: check "routed": Unexpected token');
    expect(text).toContain('fieldless: check "credential": it returned undefined');
    expect(text).toContain('hanging: check "routed": timed out after 100 ms');
  });
});
