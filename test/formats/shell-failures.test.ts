import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "#formats/shell/commands";
import { fateOf } from "#formats/shell/failures";
import { modeAfter, modeOfInterpreter } from "#formats/shell/modes";

/** What becomes of the failure of the script's one `false`. */
function fateIn(shell: string, text: string) {
  let mode = modeOfInterpreter(shell);
  for (const command of parseShell(text).commands) {
    const words = command.words.map(({ value }) => value);
    if (words[0] === "false") return fateOf(command, mode, text);
    mode = modeAfter(mode, words);
  }
  throw new Error("The script has no false.");
}

const AROUND = [
  (inner) => `${inner}\necho a`,
  (inner) => `echo a; ${inner}`,
  (inner) => `{ ${inner}; } | cat`,
  (inner) => `echo a | { cat; ${inner}; }`,
  (inner) => `{ ${inner}; } && echo a`,
  (inner) => `echo a && { ${inner}; }`,
  (inner) => `{ ${inner}; } || true`,
  (inner) => `{ ${inner}; } || exit 1`,
  (inner) => `( ${inner} )`,
  (inner) => `{ ${inner}; } >/dev/null`,
  (inner) => `{ ${inner}; } & wait`,
  (inner) => `if true; then ${inner}; fi`,
  (inner) => `if ${inner}; then echo a; fi`,
  (inner) => `case a in a) ${inner};; esac`,
  // Only the first round fails.
  (inner) => `for round in 1 2; do if [ $round = 1 ]; then ${inner}; fi; done`,
];
const scripts = fc
  .tuple(
    fc.constantFrom(
      "false",
      "false | cat",
      "false && echo a",
      "echo a && false",
      "false && echo a | cat",
    ),
    fc.array(fc.constantFrom(...AROUND), { maxLength: 4 }),
  )
  .map(([first, wraps]) => wraps.reduce((text, wrap) => wrap(text), first));

test.each([
  ["bash", ["", "set -e\n", "set -o pipefail\n", "set -euo pipefail\n"]],
  ["bash -e", ["", "set +e\n"]],
  ["sh", ["", "set -e\n"]],
])("a failure reaches the script's status just when it does in %s", (shell, heads) => {
  const seen = new Set();
  const [program, ...flags] = shell.split(" ");
  const agrees = fc.property(fc.constantFrom(...heads), scripts, (head, body) => {
    const fate = fateIn(shell, head + body);
    seen.add(fate.cause ?? fate.kind);
    if (fate.kind === "examined") return;
    const { status, stderr } = spawnSync(program, [...flags, "-c", head + body], {
      encoding: "utf8",
    });
    expect(stderr).toBe("");
    expect(status !== 0, JSON.stringify(fate)).toBe(fate.kind === "fails");
  });
  fc.assert(agrees, { seed: 14, numRuns: 400 });
  expect([...seen]).toEqual(
    expect.arrayContaining(["fails", "ignored", "pipe", "andList", "background"]),
  );
});

test.each([
  "false | tee log\nexit ${PIPESTATUS[0]}",
  "false\nstatus=$?\necho a\nexit $status",
  "false\nexit",
  "false || failed=1\necho a",
  "false | grep -v noise",
  "false &\nwait $!",
  "out=$(false)\necho a",
  "until false; do sleep 1; done",
  "for try in 1 2; do false && break; done",
  "trap 'exit 1' ERR\nfalse\necho a",
  "set $FLAGS\nfalse\necho a",
  "check() { false; echo a; }\nset -e\ncheck",
])("nothing is said of a failure that is looked at: %j", (text) => {
  expect(fateIn("bash", text).kind).toBe("examined");
});

test.each([
  ["false\nnpm run lint", "lost"],
  ["false | Tee-Object log\nWrite-Host done\necho done", "fails"],
  ["false && npm run lint", "fails"],
  ["false\nif ($LASTEXITCODE) { exit 1 }\nnpm run lint", "examined"],
])("in PowerShell only the last program counts: %j", (text, kind) => {
  expect(fateIn("pwsh", text).kind).toBe(kind);
});
