import { isVariableName } from "#sources/key-names";
import type { ShellWord } from "./commands.js";
import { programOf } from "./launch.js";

const ENGINES = /^(?:docker|podman|nerdctl|docker-compose|podman-compose)$/;
/** Every other option takes a value. */
const SWITCH =
  /^(?:-[ditqPT]+|--(?:rm|detach|interactive|tty|init|privileged|read-only|quiet|publish-all|no-\w[\w-]*|sig-proxy|oom-kill-disable|replace|service-ports|build|remove-orphans|use-aliases))$/;

export interface ContainerRun {
  /** The arguments of `-e` and `--env`: `KEY=value`, or `KEY` alone. */
  env: { key: string; word: ShellWord }[];
  envFiles: string[];
  /** Absent for `exec` and for Compose, which name a container or a service. */
  image?: string;
  /** The image, container or service, and the command that follows it. */
  target?: string;
  command: readonly ShellWord[];
}

/** Reads `docker run`, `create` and `exec`, and their kin. */
export function containerRunOf(words: readonly ShellWord[]): ContainerRun | undefined {
  const verb = verbIndex(words, /^(?:run|create|exec)$/);
  // Networks, volumes and the like are created too.
  const isOther =
    /^(?:network|volume|buildx|builder|imagetools|manifest|context|secret|config)$/.test(
      words[verb - 1]?.value ?? "",
    );
  if (verb < 0 || isOther) return undefined;
  const namesImage =
    words[verb]?.value !== "exec" &&
    !words.slice(0, verb).some(({ value }) => value.endsWith("compose"));
  const run: ContainerRun = { env: [], envFiles: [], command: [] };
  for (let index = verb + 1; index < words.length; index++) {
    const word = words[index];
    if (!word || SWITCH.test(word.value)) continue;
    if (!word.value.startsWith("-")) {
      // A lone expansion may be further options, such as `"${ARGS[@]}"`.
      if (word.value.startsWith("$") && words[index + 1]?.value.startsWith("-")) continue;
      const { value: target } = word;
      return {
        ...run,
        target,
        command: words.slice(index + 1),
        ...(namesImage && { image: target }),
      };
    }
    const [, option, attached] = /^(--[\w-]+|-[dit]*\w)=?([^]*)$/.exec(word.value) ?? [];
    const argument = attached ? word : words[++index];
    const value = argument === word ? attached : argument?.value;
    if (!argument || value === undefined) continue;
    const [key = ""] = value.split("=", 1);
    if (/^(?:--env|-[dit]*e)$/.test(option ?? "") && isVariableName(key))
      run.env.push({ key, word: argument });
    if (option === "--env-file" && argument.fixed) run.envFiles.push(value);
  }
  return run;
}

/** The arguments of `docker build`. */
export function buildArgumentsOf(words: readonly ShellWord[]): string[] {
  const verb = verbIndex(words, /^build$/);
  return verb < 0 ? [] : words.slice(verb + 1).map(({ value }) => value);
}

function verbIndex(words: readonly ShellWord[], verb: RegExp): number {
  const engine = words.findIndex((word) => ENGINES.test(programOf(word)));
  if (engine < 0 || /^(?:echo|printf)$/.test(programOf(words[0]))) return -1;
  return words.findIndex(({ value }, index) => index > engine && verb.test(value));
}
