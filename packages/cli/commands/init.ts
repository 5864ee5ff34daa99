import readline from "node:readline/promises";
import { replaceText } from "#sources/edit-file";
import { forTerminal } from "#support/plain-text";
import type { Command } from "../command.js";
import { planSetup } from "../init/plan.js";
import { previewOf } from "../init/preview.js";

export default {
  usage: "[--dry-run] [--yes]",
  formats: ["text"],
  options: {
    "dry-run": { type: "boolean", help: "Show the changes and write nothing" },
    yes: { type: "boolean", help: "Do not ask before writing; with no terminal, it never asks" },
  },
  async run(invocation) {
    const { changes, notes } = planSetup(await invocation.registry());
    for (const change of changes) invocation.print(`${previewOf(change, invocation.colours)}\n`);

    if (changes.length === 0) invocation.print("There is nothing to change.");
    else if (invocation.flag("dry-run"))
      invocation.print("This was a dry run: nothing was written.");
    else if (invocation.flag("yes") || (await confirm())) {
      for (const { file, before, after } of changes) {
        replaceText(invocation.root, file, before, after);
        invocation.print(`Wrote ${file}.`);
      }
    } else {
      invocation.print("Nothing was written.");
      return 0;
    }

    for (const note of notes) invocation.print(`\n${note.map(forTerminal).join("\n")}`);
    return 0;
  },
} satisfies Command;

async function confirm(): Promise<boolean> {
  const { stdin: input, stdout: output } = process;
  if (!input.isTTY || !output.isTTY) return true;
  const prompt = readline.createInterface({ input, output });
  const closed = new Promise<string>((resolve) => {
    prompt.once("close", () => {
      resolve("no");
    });
  });
  // Ctrl+C and Ctrl+D close the prompt or reject the question, depending on Node's version.
  const answer = await Promise.race([
    prompt.question("Make these changes? [Y/n] ").catch(() => "no"),
    closed,
  ]);
  prompt.close();
  return /^(?:y|yes|)$/i.test(answer.trim());
}
