import { keysNear } from "#checks/drift/explain";
import { explainKey } from "#checks/explain";
import { severitiesOf } from "#config/rules";
import { lintProject } from "#lint/lint-project";
import { keysOf } from "#model/keys/keys";
import { flowOf } from "#model/processes/key-flow";
import { byFile } from "#model/unchecked";
import { InputError } from "#support/errors";
import { forTerminal } from "#support/plain-text";
import { didYouMean, listOf } from "#support/wording";
import { type Command, exitStatus } from "../command.js";
import { describeFlows, flowsAsJson } from "../output/flows.js";
import { describePlaces, placesAsJson } from "../output/places.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";

export default {
  usage: "KEY",
  formats: ["text", "json"],
  options: {},

  async run(invocation) {
    const [key, ...extra] = invocation.positionals;
    if (key === undefined || extra.length > 0)
      throw new InputError("Name one key: livegate explain KEY");
    const registry = await invocation.registry();
    const keys = keysOf(registry);
    const places = keys.everyPlaceOf(key);
    const mentions = registry
      .filesWithWord(key)
      .filter((file) => !places.some((place) => place.file === file));
    if (places.length + mentions.length === 0) {
      const near = keysNear(registry, key);
      const meant = near.length > 0 ? listOf(near, "or") : undefined;
      throw new InputError(`No file has the key ${key}.${didYouMean(meant)}`);
    }
    const { linted, unread, uncompared } = lintProject(registry, {
      severities: severitiesOf(registry.config),
    });
    const unchecked = [...unread, ...uncompared].sort(byFile);
    const findings = linted
      .map(({ problem }) => problem)
      .filter((problem) => (problem.keys ?? [problem.key]).includes(key));
    const flows = flowOf(registry, key);
    const reasons = explainKey(registry, key);

    printReport(invocation, {
      json: () => ({
        key,
        places: placesAsJson(registry, places),
        mentions,
        processes: flowsAsJson(flows),
        reasons,
        findings,
        unchecked,
      }),
      text: () =>
        [
          invocation.colours.bold(forTerminal(key)),
          ...describePlaces(places),
          ...mentions.map((file) => `  mentioned  ${forTerminal(file)}`),
          ...describeFlows(flows),
          "",
          ...reasons.map(forTerminal),
          "",
          ...describeProblems(registry, findings, unchecked, invocation.colours),
        ]
          .join("\n")
          .trimEnd(),
    });
    return exitStatus(unchecked);
  },
} satisfies Command;
