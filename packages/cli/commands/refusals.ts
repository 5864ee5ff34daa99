import { checkRefusals } from "#guards/refusals/check";
import { KnownVerdicts } from "#guards/refusals/known";
import { pinFor } from "#guards/refusals/pins";
import { testsReaching } from "#guards/refusals/reach";
import { type RefusalSite, targetOfSite } from "#guards/refusals/sites";
import type { RefusalJudgement, RefusalResult } from "#guards/refusals/types";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { counted } from "#support/wording";
import type { Command, Invocation } from "../command.js";
import { runOptionsOf, runOptionsWith } from "../guards/run-options.js";
import { withEstimate } from "../progress.js";
import { printRefusals } from "../refusals/report.js";
import { chooseRefusals, type ChosenRefusals } from "../refusals/selection.js";

const DEFAULT_SECONDS = 3600;
const NO_REASON: RefusalJudgement = {
  verdict: "error",
  reason: "The comment that disables it gives no reason. Add one after ` -- `.",
  tests: [],
};

export default {
  usage: "[paths]",
  formats: ["text", "json", "sarif", "github", "markdown"],
  options: {
    base: {
      type: "string",
      value: "REF",
      help: "Only refusals in functions that were changed since this branch left REF",
    },
    "require-tested": { type: "boolean", help: "Also fail on a refusal that no test takes" },
    tests: { type: "string", multiple: true, value: "PATH", help: "Run only the tests in PATH" },
    pin: { type: "boolean", help: "Print the guards declaration for each defended refusal" },
    shard: { type: "string", value: "I/N", help: "Check the Ith of N parts, for parallel jobs" },
    ...runOptionsWith(DEFAULT_SECONDS),
  },
  async run(invocation) {
    const registry = await invocation.registry();
    const chosen = chooseRefusals(invocation, registry);
    const { judgements, failing, reused } = await judge(invocation, registry, chosen);
    const refusals = chosen.sites.flatMap((site): RefusalResult | [] => {
      const judgement = site.disabled === "" ? NO_REASON : judgements.get(site);
      if (!judgement) return [];
      const [defender] = judgement.verdict === "defended" ? judgement.tests : [];
      const pin =
        defender && invocation.flag("pin") ? pinFor(registry, site, defender.file) : undefined;
      return { file: site.file, line: site.line, target: targetOfSite(site), ...judgement, pin };
    });
    return printRefusals(invocation, {
      refusals,
      disabled: chosen.sites.flatMap(({ file, line, disabled: reason }) =>
        reason ? { file, line, reason } : [],
      ),
      unchecked: [...chosen.unchecked, ...failing],
      reused,
      requiresTested: invocation.flag("require-tested"),
    });
  },
} satisfies Command;

async function judge(
  invocation: Invocation,
  registry: Registry,
  { sites, all }: ChosenRefusals,
): Promise<{
  judgements: Map<RefusalSite, RefusalJudgement>;
  failing: Unchecked[];
  reused: number;
}> {
  const options = runOptionsOf(invocation, DEFAULT_SECONDS);
  const tests = invocation.strings("tests");
  const reach = testsReaching(
    registry,
    tests.length > 0 ? invocation.pathFilter(tests) : undefined,
  );
  const known = invocation.flag("no-cache")
    ? undefined
    : new KnownVerdicts(registry, reach, options);
  const [reused, open] = [new Map<RefusalSite, RefusalJudgement>(), [] as RefusalSite[]];
  for (const site of sites.filter(({ disabled }) => disabled === undefined)) {
    const judgement = known?.of(site);
    if (judgement) reused.set(site, judgement);
    else open.push(site);
  }

  if (open.length > 0) invocation.warn(`Checking ${counted(open.length, "refusal")}.`);
  const describe = withEstimate();
  const { judgements, failing } = await checkRefusals(registry, open, {
    ...{ ...options, all, reach },
    onProgress(stage, done, total) {
      invocation.progress.show(describe(stage, done, total), true);
    },
  });
  invocation.progress.clear();

  const doubtsOf = ([site, { verdict }]: [RefusalSite, RefusalJudgement]): Unchecked[] =>
    verdict === "defended" ? [] : reach(site.file).all.flatMap((file) => failing.get(file) ?? []);
  const sure = [...judgements].filter((it) => it[1].verdict !== "error" && !doubtsOf(it).length);
  if (sure.length > 0) known?.save(sure, invocation.project.refresh());
  return {
    judgements: new Map([...reused, ...judgements]),
    failing: [...new Set([...judgements].flatMap(doubtsOf))],
    reused: reused.size,
  };
}
