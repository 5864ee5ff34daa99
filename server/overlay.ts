import { isConfigFile } from "#config/defaults";
import { ConfigError, parseConfig } from "#config/parse";
import type { Registry } from "#model/registry";
import type { Project } from "#model/registry/project";
import { stripBom } from "#support/lines";
import type { OpenFile } from "./file-view.js";

interface Judged {
  text: string;
  /** The last text that could be read, which is `text` itself unless there is a problem. */
  good: string | undefined;
  problem?: string;
  configError?: ConfigError;
}

/** Lays the open files over a project. Half-typed text is held back, so that nothing flickers. */
export class Overlay {
  readonly #project: Project;
  #judged = new Map<string, Judged>();
  #last: { texts: Map<string, string>; registry: Registry } | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  update(open: ReadonlyMap<string, OpenFile>): {
    registry: Registry;
    broken: Map<string, string>;
    configError: ConfigError | undefined;
  } {
    this.#judged = new Map([...this.#judged].filter(([file]) => open.has(file)));
    const broken = new Map<string, string>();
    let { configError } = this.#project;
    for (const [file, { text }] of open) {
      const judged = this.#judge(file, stripBom(text));
      this.#judged.set(file, judged);
      if (judged.problem !== undefined) broken.set(file, judged.problem);
      const isMended = configError?.file === file && this.#isUnsaved(file, judged.text);
      configError = judged.configError ?? (isMended ? undefined : configError);
    }
    return { registry: this.#registry(), broken, configError };
  }

  #judge(file: string, text: string): Judged {
    const before = this.#judged.get(file);
    if (before?.text === text) return before;
    try {
      if (isConfigFile(file)) parseConfig(file, text);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      return { text, good: before?.good, configError: error };
    }
    const { problem } = this.#project.withTexts(this.#texts().set(file, text)).facts(file);
    return { text, good: problem === undefined ? text : before?.good, problem };
  }

  #isUnsaved(file: string, text: string): boolean {
    return this.#project.registry.text(file) !== text;
  }

  #texts(): Map<string, string> {
    return new Map(
      [...this.#judged].flatMap(([file, { good }]) => (good === undefined ? [] : [[file, good]])),
    );
  }

  /** A keystroke that leaves the code broken costs no new analysis. */
  #registry(): Registry {
    const texts = this.#texts();
    const last = this.#last;
    const isSame =
      last?.registry.saved === this.#project.registry &&
      last.texts.size === texts.size &&
      [...texts].every(([file, text]) => last.texts.get(file) === text);
    if (isSame) return last.registry;
    this.#last = { texts, registry: this.#project.withTexts(texts) };
    return this.#last.registry;
  }
}
