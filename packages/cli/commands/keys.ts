import { keysOf } from "#model/keys/keys";
import { uncheckedFiles } from "#model/unchecked";
import { InputError } from "#support/errors";
import { forTerminal } from "#support/plain-text";
import { counted } from "#support/wording";
import { type Command, exitStatus } from "../command.js";
import { describePlaces, placesAsJson } from "../output/places.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";

export default {
  usage: "",
  formats: ["text", "json"],
  options: {},

  async run(invocation) {
    if (invocation.positionals.length > 0) {
      throw new InputError(
        "livegate keys takes no argument. For one key, use livegate explain KEY.",
      );
    }
    const registry = await invocation.registry();
    const index = keysOf(registry);
    const names = index.keys.toSorted();
    const unchecked = uncheckedFiles(registry);
    const { colours } = invocation;
    printReport(invocation, {
      json: () => ({
        keys: names.map((key) => ({ key, places: placesAsJson(registry, index.placesOf(key)) })),
        unchecked,
      }),
      text: () =>
        [
          ...names.flatMap((key) => [
            colours.bold(forTerminal(key)),
            ...describePlaces(index.placesOf(key)),
          ]),
          ...describeProblems(registry, [], unchecked, colours),
          `${counted(names.length, "key")}.`,
        ].join("\n"),
    });
    return exitStatus(unchecked);
  },
} satisfies Command;
