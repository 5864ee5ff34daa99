import type { KeyRole, KeySite, Span } from "#sources/facts";
import { keyWordsIn } from "#sources/key-names";
import { Lines } from "#support/lines";
import type { CiFacts } from "./ci/types.js";
import type { DeploymentFacts, Receiver } from "./deployment/types.js";
import { Excerpt } from "./excerpt.js";
import type { Format, FormatFacts, TurboFacts } from "./types.js";
import { Unreadable } from "./unreadable.js";

/** `process.env.X`, `getenv("X")`, `$env:X`, `%X%`: these show a name of any shape to be a key. */
const INLINE_ACCESS =
  /(?:\.env\??\.|\$env:|\b(?:env|environ|getenv|ENV|ENVIRON)(?:\.get)?[[(]\\?["'])([A-Za-z_]\w*)|%([A-Z_]\w+)%/g;
const ASSIGNED_VALUE = /(?<![\w.])([A-Z_][A-Z0-9_]*=)(?!=)(?:"[^"\n]*"|'[^'\n]*'|\S*)/g;

/** Gathers one file's facts. */
export class Collector {
  readonly source: Excerpt;
  readonly lines: Lines;
  deployment: DeploymentFacts | undefined;
  ci: CiFacts | undefined;
  turbo: TurboFacts | undefined;
  readonly #sites = new Map<string, KeySite>();
  readonly #mentions = new Set<string>();
  readonly #families = new Set<string>();
  readonly #groups = new Map<object, number>();
  readonly #given = new Set<string>();
  readonly #used = new Set<string>();
  readonly #local = new Set<string>();

  constructor(
    readonly via: string,
    text: string,
  ) {
    // Parsers do not take a lone carriage return for a line end.
    this.source = new Excerpt(text.replace(/\r(?!\n)/g, "\n"));
    this.lines = new Lines(text);
  }

  /** Records the `key` at `offset` in `excerpt`, once however often it is reached. */
  site(role: KeyRole, key: string, excerpt: Excerpt, offset = 0): KeySite {
    const span = this.span(key, excerpt, offset);
    const id = `${role} ${span.start} ${key}`;
    const site = this.#sites.get(id) ?? { key, role, via: this.via, ...span };
    this.#sites.set(id, site);
    if (role === "read") this.#used.add(key);
    return site;
  }

  /**
   * Returns the site's start, by which deployment facts name it. `group` is any object that stands
   * for the env map; `passedOn` says that the value is the same key's, from outside. Of `value`, only the
   * place is kept, and only if the file spells it out.
   */
  supply(
    key: string,
    excerpt: Excerpt,
    offset: number,
    { group, passedOn, value }: { group?: object; passedOn?: boolean; value?: Excerpt } = {},
  ): number {
    const site = this.site("supply", key, excerpt, offset);
    if (group) site.group ??= this.group(group);
    if (passedOn) site.isPassedOn = true;
    else this.#given.add(key);
    if (value && !/[$\\%]|\{\{/.test(value.value)) {
      const start = value.locate(value.value, 0);
      if (this.source.value.startsWith(value.value, start))
        site.value = { start, end: start + value.value.length };
    }
    return site.start;
  }

  span(name: string, excerpt: Excerpt, offset = 0): Span {
    const start = excerpt.locate(name, offset);
    return this.lines.span(start, Math.min(start + name.length, this.source.value.length));
  }

  group(identity: object): number {
    if (!this.#groups.has(identity)) this.#groups.set(identity, this.#groups.size);
    return this.#groups.get(identity) ?? 0;
  }

  mention(name: string): void {
    this.#mentions.add(name);
  }

  /** Mentions what may be a key in text that is not parsed further. The value of `A=b` is not. */
  mentionWordsIn(text: string): void {
    this.mentionAccessesIn(text);
    for (const word of keyWordsIn(text.replace(ASSIGNED_VALUE, "$1"))) this.mention(word);
  }

  /** Mentions only what inline code plainly takes from the environment. */
  mentionAccessesIn(text: string): void {
    for (const [, name, windowsName] of text.matchAll(INLINE_ACCESS)) {
      this.mention(name ?? windowsName ?? "");
      this.#used.add(name ?? windowsName ?? "");
    }
  }

  family(pattern: string): void {
    if (/[A-Za-z]{2}/.test(pattern)) this.#families.add(pattern);
  }

  /** The file's deployment facts, begun in this format if there are none yet. */
  deploymentFacts(format: DeploymentFacts["format"] = "other"): DeploymentFacts {
    return (this.deployment ??= { format });
  }

  /** Notes something other than a service that is handed keys. */
  receiver(receiver: Receiver): void {
    if (receiver.supplies.length + receiver.references.length === 0) return;
    (this.deploymentFacts().receivers ??= []).push(receiver);
  }

  markLocal(key: string): void {
    this.#local.add(key);
  }

  /** For scripts and workflows: what the file both gives and uses is its own. */
  markOwnKeysLocal(): void {
    for (const key of this.#given) if (this.#used.has(key)) this.markLocal(key);
  }

  finish(): FormatFacts {
    const sites = [...this.#sites.values()].sort((a, b) => a.start - b.start);
    for (const site of sites) if (this.#local.has(site.key)) site.local = true;
    const { deployment, ci, turbo } = this;
    const [mentions, families] = [[...this.#mentions], [...this.#families]];
    return {
      sites,
      mentions,
      families,
      ...(deployment && { deployment }),
      ...(ci && { ci }),
      ...(turbo && { turbo }),
    };
  }
}

/** Makes a format whose `collect` may throw `Unreadable`; what it had found by then is kept. */
export function defineFormat(definition: {
  name: string;
  claims: Format["claims"];
  /** For a format whose `claims` needs the whole text. */
  resembles?: Format["resembles"];
  collect: (out: Collector, file: string) => void;
}): Format {
  const { name, claims, resembles = claims, collect } = definition;
  return {
    name,
    claims,
    resembles,
    read(file, text) {
      const out = new Collector(name, text);
      try {
        collect(out, file);
        return out.finish();
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        return { ...out.finish(), problem: error.message };
      }
    },
  };
}
