import pico from "picocolors";
import { keysOf } from "#registry/keys";
import { uncheckedFiles } from "#registry/unchecked";
import { InputError } from "#support/errors";
import { counted } from "#support/wording";
import type { Command } from "../command.js";
import { describePlaces, placesAsJson } from "../output/places.js";
import { describeProblems } from "../output/problems.js";

const keys: Command = {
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
    if (invocation.format === "json") {
      const listed = names.map((key) => ({
        key,
        places: placesAsJson(registry, index.placesOf(key)),
      }));
      invocation.print(JSON.stringify({ keys: listed, unchecked }, null, 2));
    } else {
      const { bold } = pico.createColors(invocation.colour);
      for (const key of names)
        invocation.print([bold(key), ...describePlaces(index.placesOf(key))].join("\n"));
      for (const block of describeProblems(registry, [], unchecked, invocation.colour))
        invocation.print(block);
      invocation.print(`${counted(names.length, "key")}.`);
    }
    return unchecked.length > 0 ? 2 : 0;
  },
};

export default keys;
