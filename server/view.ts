import path from "node:path";
import type { Location } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import type { ConfigError } from "#config/parse";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import type { Offsets } from "#support/offsets";
import type { Suppressions } from "#suppressions/suppressions";
import { linesOf } from "#tools/texts";
import type { Client } from "./client.js";
import { FileView, type OpenFile } from "./file-view.js";

export interface Moment {
  /** The root as the editor spells it, which may be through a link. */
  base: string;
  registry: Registry;
  open: ReadonlyMap<string, OpenFile>;
  /** Why an open file's text cannot be read. The registry has its last good text, if it had one. */
  broken: ReadonlyMap<string, string>;
  configError: ConfigError | undefined;
  suppressions: Suppressions | undefined;
  /** Why a file of suppressions is not applied, by its name. */
  unreadable: ReadonlyMap<string, string>;
}

/** A project as the editor has it at one moment. Any change gives a new view. */
export class View {
  readonly registry: Registry;
  readonly #files = new Map<string, FileView>();

  constructor(readonly moment: Moment) {
    this.registry = moment.registry;
  }

  uriOf(file: string): string {
    const { open, base } = this.moment;
    return open.get(file)?.uri ?? URI.file(path.join(base, file)).toString();
  }

  file(file: string): FileView {
    return remember(this.#files, file, () => {
      const open = this.moment.open.get(file);
      return new FileView(file, this.uriOf(file), open, linesOf(this.registry, file));
    });
  }

  locate(place: Offsets & { file: string }): Location | undefined {
    const file = this.file(place.file);
    const range = file.find(place);
    return range && { uri: file.uri, range };
  }
}

/** What a request about one document is answered from. */
export interface Request {
  client: Client;
  view: View;
  document: FileView;
}
