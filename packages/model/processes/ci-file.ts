// Gives the structure of a CI file, with the values that its cached facts leave out.
import { readExcerpt } from "#formats/ci/excerpts";
import { readCiJobs } from "#formats/ci/jobs";
import type { CiEnv, CiFacts, ScalarSpan } from "#formats/ci/types";
import { unlessUnreadable } from "#formats/unreadable";
import { parseYaml } from "#formats/yaml/parse";
import type { Place, Span } from "#sources/facts";
import { memoizeByText } from "#support/memoize";
import { CLOSED, type Environment, opened, UNSET } from "#tools/environment";
import { isHostFact, namesCiService } from "#tools/keys";
import type { Likelihood } from "#tools/launch";
import { textOf } from "#tools/texts";
import type { CiService } from "#tools/types";
import type { Registry } from "../registry.js";
import { looksLikeCredential } from "./key-kinds.js";
import { scriptIn } from "./script.js";
import type { Mount, Process, Script } from "./types.js";

const documentsOf = memoizeByText((text) => unlessUnreadable(() => parseYaml(text)));

export class CiFile {
  /** Undefined if the file cannot be read. */
  readonly facts: CiFacts | undefined;
  readonly text: string;

  constructor(
    readonly registry: Registry,
    readonly file: string,
  ) {
    this.text = textOf(registry, file);
    // Nothing in its name shows that a file is part of a GitLab pipeline, so it may have no facts.
    const { ci, problem } = registry.facts(file);
    this.facts =
      problem === undefined
        ? (ci ?? readCiJobs(file, this.text, documentsOf(this.text) ?? []))
        : undefined;
  }

  place({ start, end, line }: Span = { start: 0, end: 0, line: 1 }): Place {
    return { file: this.file, start, end, line };
  }

  read(excerpt: ScalarSpan): string {
    return readExcerpt(this.text, excerpt);
  }

  script(excerpt: ScalarSpan): Script {
    return scriptIn(this.registry, this.file, excerpt, this.read(excerpt));
  }

  withEnv(base: Environment, env: CiEnv | undefined, maybe = false): Environment {
    if (!env) return base;
    const below = env.open ? opened(base, "its env is an expression", this.place()) : base;
    return (key) => {
      const variable = env.variables.findLast((each) => each.key === key);
      if (!variable) return below(key);
      const value = variable.value && this.#value(variable.value);
      const written = variable.written && this.read(variable.written);
      return [
        { state: "set", place: this.place(variable), value, written, from: variable.from },
        ...(maybe ? below(key) : []),
      ];
    };
  }

  /** An unquoted `True` is a boolean, which reaches the job as `true`. */
  #value(excerpt: ScalarSpan): string {
    const value = this.read(excerpt);
    const isQuoted = /["']/.test(this.text.charAt(excerpt.start - 1));
    return !isQuoted && /^(?:true|false)$/i.test(value) ? value.toLowerCase() : value;
  }
}

/** What a job has before any file adds to it. */
export function providedBy(
  { name, ci }: { name: string; ci: CiService },
  place: Place,
): Environment {
  return (key) => {
    if (ci.flags.includes(key)) return [{ state: "set", value: "true", place, provider: name }];
    const isReserved =
      ci.prefixes.some((prefix) => key.startsWith(prefix)) && !looksLikeCredential(key);
    if (isReserved || (isHostFact(key) && !namesCiService(key)))
      return [{ state: "unknown", reason: `${name} or its machine may set it` }];
    const isHidden = ci.hidesSecrets && looksLikeCredential(key);
    return isHidden
      ? [{ state: "unknown", reason: `the project's settings in ${name} may set it` }]
      : UNSET;
  };
}

export function mountsAt(targets: readonly string[], source = ""): Mount[] {
  return targets.map((target) => ({ target, source }));
}

/** A job that may run any test, with anything set. */
export function unknownJob(
  name: string,
  place: Place,
  reason: string,
  environment = opened(CLOSED, reason, place),
  mayTest: Likelihood = "likely",
): Process {
  return {
    kind: "job",
    name,
    place,
    children: [],
    environment,
    code: { kind: "unknown", folder: "", reason, mayTest },
  };
}
