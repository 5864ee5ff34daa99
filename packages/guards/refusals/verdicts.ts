// From what the runs showed of a refusal to its verdict, in words.
import { counted, listOfSome } from "#support/wording";
import { tailOf } from "../observation.js";
import { type FileRun, OUTSIDE_TESTS } from "../suite/file-run.js";
import type { AloneResult } from "./alone.js";
import { type Baseline, faultOfFile } from "./baseline.js";
import type { RefusalSite } from "./sites.js";
import type { RefusalJudgement, TakingTest } from "./types.js";

export interface Evidence {
  baseline: Baseline;
  /** Every refusal that can be switched off, by its id. */
  sites: ReadonlyMap<string, RefusalSite>;
}

function isDefence({ outcome }: TakingTest): boolean {
  return outcome === "failed" || outcome === "timeout";
}

export function defendedBy(defender: TakingTest, tests: readonly TakingTest[]): RefusalJudgement {
  const how = defender.outcome === "timeout" ? "does not end in time" : "fails";
  return {
    verdict: "defended",
    reason: `With it off, ${nameOf(defender)} ${how}.`,
    tests: [defender, ...tests.filter((it) => it !== defender)],
  };
}

export function judgeAlone(
  site: RefusalSite,
  result: AloneResult,
  evidence: Evidence,
): RefusalJudgement {
  const { tests, runs } = result;
  const defender = tests.find(isDefence);
  if (defender) return defendedBy(defender, tests);
  const error = (reason: string, run?: FileRun): RefusalJudgement => {
    return { verdict: "error", reason, tests, log: tailOf(run?.log()) };
  };
  const [failing, flaky, crashed] = ["failing", "flaky", "crashed"].map((outcome) =>
    tests.find((it) => it.outcome === outcome),
  );
  if (failing) {
    const run = evidence.baseline.runs.get(failing.file);
    const why = run?.quote(run.tests.get(failing.test)?.failure) ?? "";
    return error(`${nameOf(failing)} takes it, but fails on the unchanged code (${why}).`, run);
  }
  if (flaky)
    return error(
      `${nameOf(flaky)} is flaky, or depends on state that outlasts a run: it gave different results for the same code.`,
    );
  if (crashed)
    return error(
      `With it off, the process crashed in ${nameOf(crashed)}, which is no test's failure.`,
      runs.get(crashed.file),
    );
  for (const [file, run] of runs) {
    const fault = run.notRun ?? run.cutOff;
    if (fault !== undefined) return error(`With it off, ${file} broke off: ${fault}.`, run);
  }
  if (![...runs.values()].some(({ takes }) => takes.some(({ isOff }) => isOff)))
    return error("Its tests took it in one run and not in the next, so they are flaky.");
  const names = listOfSome(tests.map(nameOf));
  const passes = `With it off, ${names} still ${tests.length === 1 ? "passes" : "pass"}`;
  return { verdict: "undefended", reason: passes + explanation(site, runs, evidence), tests };
}

export function untestedBy(files: readonly string[]): RefusalJudgement {
  const reason = files.length > 0 ? "No test takes it." : "No test imports its file.";
  return { verdict: "untested", reason, tests: [] };
}

/** That no test defends a refusal is known only if each of the `files` that may was run. */
export function withUnknowns(
  judgement: RefusalJudgement,
  files: readonly string[],
  { runs }: Baseline,
): RefusalJudgement {
  if (judgement.verdict === "defended" || judgement.verdict === "error") return judgement;
  const left = files.flatMap((file) => {
    const reason = runs.get(file)?.notRun;
    return reason === undefined ? [] : `${file}: ${reason}`;
  });
  for (const file of files) {
    const run = runs.get(file);
    const fault = run && (left.length === files.length ? run.notRun : faultOfFile(run));
    if (fault === undefined) continue;
    const others = judgement.tests.length > 0 ? ` Of the others: ${judgement.reason}` : "";
    const reason = `${file} may take it, but could not be run: ${fault}.${others}`;
    return { ...judgement, verdict: "error", reason, log: tailOf(run?.log()) };
  }
  if (left.length === 0) return judgement;
  const note = `Not counted: ${counted(left.length, "test file")} that cannot be run here (${left[0] ?? ""}).`;
  return { ...judgement, reason: `${judgement.reason} ${note}` };
}

function explanation(site: RefusalSite, runs: AloneResult["runs"], evidence: Evidence): string {
  const cover = coverFor(site, runs, evidence);
  if (!cover)
    return ". No other refusal takes over: the code goes on, or fails in some other way, and no assertion notices. Assert this refusal's own error or status, and that what it prevents did not happen.";
  const place = cover.file === site.file ? `line ${cover.line}` : `${cover.file}:${cover.line}`;
  return `: the refusal at ${place} ${cover.does} instead, and no assertion tells the two apart. Assert this one's message, type or status, or give an input that only it refuses.`;
}

/** A refusal that a test comes to only once this one has let it through. */
function coverFor(
  site: RefusalSite,
  runs: AloneResult["runs"],
  { baseline, sites }: Evidence,
): RefusalSite | undefined {
  for (const { file, name, takes: before } of baseline.takersOf(site)) {
    const own = runs.get(file)?.takes.filter(({ tests }) => tests.includes(name)) ?? [];
    const after = own.slice(own.findIndex(({ isOff }) => isOff) + 1);
    const next = after.find(({ refusal }) => !before.has(refusal));
    if (next) return sites.get(next.refusal);
  }
  return undefined;
}

function nameOf({ file, test }: TakingTest): string {
  return test === OUTSIDE_TESTS ? `the code round the tests in ${file}` : `"${test}"`;
}
