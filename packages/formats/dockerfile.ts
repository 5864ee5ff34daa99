import path from "node:path";
import type * as Ast from "dockerfile-ast";
import { isVariableName } from "#sources/key-names";
import { nameMatcher } from "#support/globs";
import { lazyModule } from "#support/lazy";
import { baseName } from "#support/paths";
import { type Collector, defineFormat } from "./collector.js";
import { commandAt, instructionScript, withoutComments } from "./deployment/commands.js";
import { imageName } from "./deployment/image.js";
import type { Stage } from "./deployment/types.js";
import type { Excerpt } from "./excerpt.js";
import { readInterpolations } from "./interpolation.js";

const ast = lazyModule<typeof Ast>("dockerfile-ast");

const NAME = /^(?:docker|container)file(?:[._-].*)?$|[._-](?:docker|container)file$/i;
const ANOTHER_FORMAT = /\.(?:[cm]?[jt]sx?|json|ya?ml|mdx?|py|go|rs|rb|sh|snap|svg|dockerignore)$/i;
const COMMANDS = new Set(["RUN", "CMD", "ENTRYPOINT", "HEALTHCHECK"]);
const PRINTS = /\b(?:echo|printf|cat|tee)\s[^&;|)]*$/;

type Range = ReturnType<Ast.Instruction["getRange"]>;

export function isNamedDockerfile(file: string): boolean {
  return NAME.test(baseName(file)) && !ANOTHER_FORMAT.test(file);
}

export const dockerfile = defineFormat({
  name: "dockerfile",
  claims: isNamedDockerfile,
  collect(out) {
    const stages: Stage[] = [];
    out.deployment = { format: "dockerfile", stages };
    for (const outer of ast().DockerfileParser.parse(out.source.value).getInstructions()) {
      const trigger = outer instanceof ast().Onbuild ? outer.getTriggerInstruction() : null;
      const instruction = trigger ?? outer;
      if (outer instanceof ast().From) stages.push(stageOf(out, outer, stages));
      // `ONBUILD` acts on images that are built from this one.
      readInstruction(out, instruction, trigger ? undefined : stages.at(-1));
    }
    out.markOwnKeysLocal();
  },
});

function stageOf(out: Collector, from: Ast.From, earlier: readonly Stage[]): Stage {
  const written = from.getImage() ?? "";
  // A computed name may be a stage's, as in `FROM base-${FLAVOUR}`. Its default says which.
  const usual = from.getExpandedArguments()[0]?.getValue() ?? written;
  const isBase = nameMatcher([imageName(usual.toLowerCase()).replace(/^\*$/, "")]);
  const base = earlier.findLast(({ name }) => isBase(name));
  const { start, end } = from.getRange();
  const image = imageName(written);
  return {
    ...structuredClone(
      base ?? { supplies: [], ofArgs: [], written: [], args: [], copies: [], workdir: "/" },
    ),
    ...out.lines.span(offsetOf(out, start), offsetOf(out, end)),
    name: from.getBuildStage()?.toLowerCase() ?? String(earlier.length),
    image: base && !image.includes("*") ? base.image : image,
    base: base?.name,
    runs: [],
  };
}

function readInstruction(out: Collector, instruction: Ast.Instruction, stage?: Stage): void {
  const keyword = instruction.getKeyword();
  const start = offsetOf(out, instruction.getInstructionRange().end);
  const end = offsetOf(out, instruction.getRange().end);
  const rest = withoutComments(out.source.slice(start, end));
  if (instruction instanceof ast().PropertyInstruction && keyword !== "LABEL") {
    for (const property of instruction.getProperties())
      readProperty(out, instruction, property, stage);
  } else if (COMMANDS.has(keyword)) {
    // `--mount=type=secret,env=KEY` gives one command a key.
    const secrets = (rest.value.match(/--mount=\S*\benv\b\S*/g) ?? []).flatMap(
      (mount) => (/\benv=(\w+)/.exec(mount) ?? /\bid=(\w+)/.exec(mount))?.[1] ?? [],
    );
    for (const key of secrets) out.markLocal(key);
    const command = commandAt(out, "dockerfile", [start, end], instructionScript(rest));
    if (!stage) return;
    if (keyword === "RUN") {
      stage.runs.push({ command, workdir: stage.workdir, start, secrets });
      const isPrinted = (at: number): boolean => PRINTS.test(out.source.value.slice(start, at));
      stage.written.push(...command.supplies.filter(isPrinted));
    }
    if (keyword === "CMD") stage.command = command;
    if (keyword !== "ENTRYPOINT") return;
    stage.entrypoint = command;
    // It discards a command that the stage has only inherited.
    if ((stage.command?.parts[0]?.start ?? 0) < stage.start) delete stage.command;
  } else {
    readInterpolations(out, rest);
    if (rest.value.includes("<<")) out.mentionWordsIn(rest.value);
    else if (stage) readPaths(instruction, stage);
  }
}

function readPaths(instruction: Ast.Instruction, stage: Stage): void {
  const words = instruction
    .getArguments()
    .flatMap((argument) => argument.getValue().match(/[^"',[\]]+/g) ?? []);
  const written = words.pop() ?? "";
  const target = pathWithin(stage.workdir, written);
  if (instruction.getKeyword() === "WORKDIR") stage.workdir = target;
  if (!/^(?:COPY|ADD)$/.test(instruction.getKeyword())) return;
  // `getFromFlag` finds it only where it is the one flag.
  const flags = instruction instanceof ast().Copy ? instruction.getFlags() : [];
  const from = flags.find((flag) => flag.getName() === "from")?.getValue();
  const intoFolder = words.length > 1 || /[./]$/.test(written) || target === stage.workdir;
  for (const source of words) {
    stage.copies.push({
      source: from ? pathWithin("/", source) : source,
      target,
      ...(from && { from: from.toLowerCase() }),
      ...(intoFolder && { intoFolder }),
    });
  }
}

/** A variable stays as its name, so that `WORKDIR $HOME` and `COPY . ${HOME}` still agree. */
function pathWithin(folder: string, written: string): string {
  return path.posix.resolve(folder, written.replace(/\$\{(\w+)\}/g, "$$$1").replace(/^\$/, "/$"));
}

function readProperty(
  out: Collector,
  instruction: Ast.Instruction,
  property: Ast.Property,
  stage: Stage | undefined,
): void {
  const key = property.getName().replace(/["']/g, "");
  const range = property.getValueRange();
  const value = range ? excerptOf(out, range) : undefined;
  const passedOn = value ? readInterpolations(out, value.blank(/^'[^']*'$/g), key) : false;
  if (!isVariableName(key)) return;
  const name = excerptOf(out, property.getNameRange());
  const offset = Math.max(0, name.value.indexOf(key));
  if (instruction.getKeyword() === "ENV") {
    const bare =
      value && /^["']/.test(value.value) ? value.slice(1, value.value.length - 1) : value;
    const supply = out.supply(key, name, offset, { group: instruction, passedOn, value: bare });
    stage?.supplies.push(supply);
    if ([`$${key}`, `\${${key}}`].includes(bare?.value ?? "")) stage?.ofArgs.push(supply);
    return;
  }
  stage?.args.push({ key, ...out.span(key, name, offset), ...(value && { hasDefault: true }) });
  if (isAlsoEnv(out.source.value, key)) return;
  // A build argument reaches the build's commands, but never the container.
  out.site("document", key, name, offset);
  out.markLocal(key);
}

/** `ARG KEY` and then `ENV KEY=$KEY` is one supply. */
function isAlsoEnv(text: string, key: string): boolean {
  return new RegExp(`\\s${key}[= ]"?\\$\\{?${key}\\b`).test(
    text.replace(/^\s*RUN\b(?:.*\\\r?\n)*.*/gim, ""),
  );
}

function offsetOf(out: Collector, { line, character }: Range["start"]): number {
  return out.lines.startOf(line + 1) + character;
}

function excerptOf(out: Collector, { start, end }: Range): Excerpt {
  return out.source.slice(offsetOf(out, start), offsetOf(out, end));
}
