import type * as Ast from "dockerfile-ast";
import { isVariableName } from "#sources/key-names";
import { lazyModule } from "#support/lazy";
import { baseName } from "#support/paths";
import { type Collector, defineFormat } from "./collector.js";
import type { Excerpt } from "./excerpt.js";
import { readInterpolations } from "./interpolation.js";
import { collectShell } from "./shell/collect.js";

const ast = lazyModule<typeof Ast>("dockerfile-ast");

const NAME = /^(?:docker|container)file(?:[._-].*)?$|[._-](?:docker|container)file$/i;
const ANOTHER_FORMAT = /\.(?:[cm]?[jt]sx?|json|ya?ml|mdx?|py|go|rs|rb|sh|snap|svg|dockerignore)$/i;
const COMMANDS = new Set(["RUN", "CMD", "ENTRYPOINT", "HEALTHCHECK"]);

type Range = ReturnType<Ast.Instruction["getRange"]>;

export function isNamedDockerfile(file: string): boolean {
  return NAME.test(baseName(file)) && !ANOTHER_FORMAT.test(file);
}

export const dockerfile = defineFormat({
  name: "dockerfile",
  claims: isNamedDockerfile,
  collect(out) {
    if (!/\b(?:ENV|ARG)\s|[$=_]/i.test(out.source.value)) return;
    for (const outer of ast().DockerfileParser.parse(out.source.value).getInstructions()) {
      const instruction =
        (outer instanceof ast().Onbuild && outer.getTriggerInstruction()) || outer;
      const keyword = instruction.getKeyword();
      const start = offsetOf(out, instruction.getInstructionRange().end);
      const rest = out.source
        .slice(start, offsetOf(out, instruction.getRange().end))
        // Docker drops comment lines, even in the middle of an instruction.
        .blank(/(?<=\n)[ \t]*#.*\r?\n/g);
      if (instruction instanceof ast().PropertyInstruction && keyword !== "LABEL") {
        for (const property of instruction.getProperties())
          readProperty(out, instruction, property);
      } else if (COMMANDS.has(keyword)) {
        // `--mount=type=secret,env=KEY` gives one command a key.
        for (const [, key = ""] of rest.value.matchAll(/--mount=\S*\benv=(\w+)/g))
          out.markLocal(key);
        collectShell(out, asScript(rest));
      } else {
        readInterpolations(out, rest);
        if (rest.value.includes("<<")) out.mentionWordsIn(rest.value);
      }
    }
    out.markOwnKeysLocal();
  },
});

function readProperty(out: Collector, instruction: Ast.Instruction, property: Ast.Property): void {
  const key = property.getName().replace(/["']/g, "");
  const range = property.getValueRange();
  const passedOn = range
    ? readInterpolations(out, excerptOf(out, range).blank(/^'[^']*'$/g), key)
    : false;
  if (!isVariableName(key)) return;
  const name = excerptOf(out, property.getNameRange());
  const offset = Math.max(0, name.value.indexOf(key));
  if (instruction.getKeyword() === "ENV")
    out.supply(key, name, offset, { group: instruction, passedOn });
  else if (!isAlsoEnv(out.source.value, key)) {
    // A build argument reaches the build's commands, but never the container.
    out.site("document", key, name, offset);
    out.markLocal(key);
  }
}

/** `ARG KEY` and then `ENV KEY=$KEY` is one supply. */
function isAlsoEnv(text: string, key: string): boolean {
  return new RegExp(`\\s${key}[= ]"?\\$\\{?${key}\\b`).test(
    text.replace(/^\s*RUN\b(?:.*\\\r?\n)*.*/gim, ""),
  );
}

/** Leaves the shell's part: no flags, no JSON punctuation, no markers of a lone here-document. */
function asScript(rest: Excerpt): Excerpt {
  const command = rest.blank(/^(?:\s|\\\r?\n|--\S+|CMD\b)*/g);
  if (/^\s*\[\s*(?:\\\s+)?"/.test(command.value))
    return command.blank(/^\s*\[|(?<="\s*),(?=[\s\\]*")|\]\s*$/g);
  if (!/^\s*<<-?["']?\w+["']?\s*\n/.test(command.value)) return command;
  return command.blank(/^\s*<<\S+|(?<=\n)[ \t]*\w+\s*$/g);
}

function offsetOf(out: Collector, { line, character }: Range["start"]): number {
  return out.lines.startOf(line + 1) + character;
}

function excerptOf(out: Collector, { start, end }: Range): Excerpt {
  return out.source.slice(offsetOf(out, start), offsetOf(out, end));
}
