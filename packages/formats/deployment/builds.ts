// The images that scripts and workflows build.
import type { Collector } from "../collector.js";
import { textAt, type YamlNode } from "../yaml/nodes.js";
import { imageName } from "./image.js";
import type { Build } from "./types.js";

/** Every other option of `docker build` takes a value. */
const SWITCH = /^(?:-q|--(?:push|load|pull|quiet|no-cache|rm|force-rm|squash|compress|check))$/;

/** `words` are those after `docker build`. */
export function noteDockerBuild(out: Collector, words: readonly string[]): void {
  const parts = words.flatMap((word) => /^(--?[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? word);
  const valuesOf = (...options: string[]): string[] =>
    parts.filter((_, index) => options.includes(parts[index - 1] ?? ""));
  const takesValue = (word = ""): boolean => word.startsWith("-") && !SWITCH.test(word);
  note(out, valuesOf("-t", "--tag"), {
    context: parts.findLast((word, index) => !/^[-$]/.test(word) && !takesValue(parts[index - 1])),
    dockerfile: valuesOf("-f", "--file")[0],
    target: valuesOf("--target")[0],
  });
}

/** `docker/build-push-action` and its kin, whose tags often come from `docker/metadata-action`. */
export function noteBuildActions(out: Collector, steps: readonly YamlNode[]): void {
  for (const step of steps) {
    if (!textAt(step, "uses")?.includes("/build-push-action")) continue;
    const input = (name: string): string | undefined => textAt(step, "with", name);
    const tags = (input("tags") ?? "").replace(
      /\$\{\{\s*steps\.([\w-]+)\.outputs\.tags\s*\}\}/g,
      (_, id: string) => {
        const metadata = steps.find((other) => textAt(other, "id") === id);
        return textAt(metadata, "with", "images")?.replace(/name=|,enable=.*/g, "") ?? "";
      },
    );
    note(out, tags.split(/\s*[\n,]\s*/).filter(Boolean), {
      context: (input("context") ?? ".").replace(/^\{\{\s*defaultContext\s*\}\}:?/, "./"),
      dockerfile: input("file"),
      target: input("target"),
    });
  }
}

function note(out: Collector, tags: readonly string[], build: Build): void {
  for (const tag of tags)
    (out.deploymentFacts().builds ??= []).push({ image: imageName(tag), ...build });
}
