// Gives the structure of a CI file, with the values that its cached facts leave out.
import { readExcerpt } from "#formats/ci/excerpts";
import { readCiJobs } from "#formats/ci/jobs";
import type { CiEnv, CiFacts, Excerpt } from "#formats/ci/types";
import { unlessUnreadable } from "#formats/unreadable";
import { parseYaml } from "#formats/yaml/parse";
import type { Place, Span } from "#sources/facts";
import { lazy } from "#support/lazy";
import { memoizeByText } from "#support/memoize";
import { looksLikeCredential } from "#tools/host-facts";
import { isHostFact, namesCiService } from "#tools/keys";
import type { Registry } from "../registry.js";
import { ANYTHING, type Environment, supplyOf, UNKNOWN, UNSET } from "./environment.js";
import { type Script, scriptAt } from "./shell.js";

const documentsOf = memoizeByText((text) => unlessUnreadable(() => parseYaml(text)));

export class CiFile {
  /** Undefined if the file cannot be read. */
  readonly facts: CiFacts | undefined;
  readonly text: () => string;

  constructor(
    registry: Registry,
    readonly file: string,
  ) {
    this.text = lazy(() => registry.text(file) ?? "");
    // Nothing in its name shows that a file is part of a GitLab pipeline, so it may have no facts.
    const { ci, problem } = registry.facts(file);
    this.facts =
      problem === undefined
        ? (ci ?? readCiJobs(file, this.text(), documentsOf(this.text()) ?? []))
        : undefined;
  }

  spot({ start, end, line }: Span = { start: 0, end: 0, line: 1 }): Place {
    return { file: this.file, start, end, line };
  }

  read(excerpt: Excerpt): string {
    return readExcerpt(this.text(), excerpt);
  }

  script(excerpt: Excerpt): Script {
    return scriptAt(this.spot(excerpt), this.read(excerpt));
  }

  /** An unquoted `True` is a boolean, which reaches the job as `true`. */
  #value(excerpt: Excerpt): string {
    const value = this.read(excerpt);
    const isQuoted = /["']/.test(this.text().charAt(excerpt.start - 1));
    return !isQuoted && /^(?:true|false)$/i.test(value) ? value.toLowerCase() : value;
  }

  withEnv(base: Environment, env: CiEnv | undefined): Environment {
    if (!env) return base;
    const below = env.open ? ANYTHING : base;
    return (key) => {
      const variable = env.variables.findLast((each) => each.key === key);
      if (!variable) return below(key);
      return [supplyOf(variable.value && this.#value(variable.value), this.spot(variable))];
    };
  }
}

export interface Provider {
  name: string;
  /** The variables that it sets to `true`. */
  flags: readonly string[];
  /** Whether secrets reach a job from the project's settings, without a word in any file. */
  hidesSecrets: boolean;
}

/** What a job has before any file adds to it. */
export function providedBy({ name, flags, hidesSecrets }: Provider, at: Place): Environment {
  return (key) => {
    if (flags.includes(key)) return [{ state: "set", value: "true", at, provider: name }];
    const isHidden = hidesSecrets && looksLikeCredential(key);
    return isHidden || (isHostFact(key) && !namesCiService(key)) ? UNKNOWN : UNSET;
  };
}
