import fc from "fast-check";
import { expect, test } from "vitest";
import { expectSites, factsOf, formatOf, text } from "./marked.js";

test("a unit", () => {
  const { deployment } = expectSites(
    "units/web@.service",
    "systemd",
    text`
      [Unit]
      Environment=WRONG_SECTION=1
      [Service]
      Environment=DISCARDED=1
      EnvironmentFile=/etc/discarded
      Environment=
      EnvironmentFile=
      Environment=«s:PLAIN»=HUNTER_2 "«s:QUOTED»=a NOT_A_KEY=b" '«s:SINGLE»=c' «s:INNER»="d HUNTER_2=e"
      Environment = «s:FIRST»=1 \
      # a comment within a continued line
          «sl:SECOND»=2 NO_VALUE
      ; Environment=COMMENTED=1
      PassEnvironment=«s:PASSED»
      EnvironmentFile=-/etc/web/%i.env
      ExecStart=-/usr/bin/env «s:ON_COMMAND»=1 /usr/bin/web §«rl:SECOND» §{«r:OPTIONS»}
    `,
  );
  expect(deployment.services).toMatchObject([
    {
      name: "web",
      line: 1,
      aliases: ["web@", "web@.service"],
      receivers: [{ references: [{ kind: "file", path: "/etc/web/%i.env" }] }],
    },
  ]);
});

test.each([
  ["web.service.d/10-env.conf", "[Service]\n", "systemd"],
  ["web.service.j2", "[Unit]\n", "systemd"],
  ["web.socket", "[Unit]\n", undefined],
  ["org.app.service", "[D-BUS Service]\n", undefined],
])("%s holding %j is %s", (file, content, name) =>
  expect(formatOf(file, content)?.name).toBe(name),
);

test("however assignments are quoted and laid out, those after the last reset are found", () => {
  const assignment = fc.record({
    key: fc.stringMatching(/^[A-Z_][A-Z0-9_]{0,6}$/),
    value: fc.string({ unit: fc.constantFrom("a", " X_Y=", "🙂", "\\\\", "#", "\\t") }),
    quote: fc.constantFrom('"', "'"),
    whole: fc.boolean(),
    gap: fc.constantFrom(" ", "\t", " \\\n  ", " \\\n# note\n"),
  });
  const holds = fc.property(fc.array(fc.array(assignment, { maxLength: 3 })), (settings) => {
    let content = "[Service]\n";
    let expected = [];
    for (const assignments of settings) {
      content += "Environment=";
      if (assignments.length === 0) expected = [];
      for (const { key, value, quote, whole, gap } of assignments) {
        content += gap + (whole ? quote : "");
        expected.push({ key, start: content.length });
        content += `${key}=${whole ? "" : quote}${value}${quote}`;
      }
      content += "\n";
    }
    expect(factsOf("a.service", content).sites).toMatchObject(expected);
  });
  fc.assert(holds, { seed: 5, numRuns: 500 });
});
