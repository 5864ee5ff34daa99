// Gives the structure of a CI file, with the values that its cached facts leave out.
import { readExcerpt } from "#facts/ci-jobs/excerpts";
import { readCiJobs } from "#facts/ci-jobs/read";
import type { CiEnv, CiFacts, Excerpt } from "#facts/ci-jobs/types";
import type { Span } from "#facts/types";
import { unlessUnreadable } from "#facts/unreadable";
import { parseYaml } from "#facts/yaml/parse";
import type { Registry, Spot } from "#registry/types";
import { keptByText } from "#support/kept";
import { lazy } from "#support/lazy";
import { ANYTHING, type Environment, supplyOf, UNKNOWN, UNSET } from "../environment.js";
import { isHostFact, looksLikeCredential, namesCiService } from "../host-facts.js";
import { type Script, scriptAt } from "./shell.js";

const documentsOf = keptByText((text) => unlessUnreadable(() => parseYaml(text)));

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

  spot({ start, end, line }: Span = { start: 0, end: 0, line: 1 }): Spot {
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
export function providedBy({ name, flags, hidesSecrets }: Provider, at: Spot): Environment {
  return (key) => {
    if (flags.includes(key)) return [{ state: "set", value: "true", at, provider: name }];
    const isHidden = hidesSecrets && looksLikeCredential(key);
    return isHidden || (isHostFact(key) && !namesCiService(key)) ? UNKNOWN : UNSET;
  };
}
