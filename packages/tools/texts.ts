import { Lines } from "#support/lines";
import type { Repository } from "./repository.js";

/** A file's text, read once for all that ask about it, and not again at each keystroke. */
export function textOf(repository: Repository, file: string): string {
  return holderOf(repository, file).memo(readText, file);
}

/** The repository that keeps what follows from this file alone. */
export function holderOf<Each extends Repository & { saved: Each }>(
  repository: Each,
  file: string,
): Each {
  return repository.isUnsaved(file) ? repository : repository.saved;
}

function readText(repository: Repository, file: string): string {
  return repository.text(file) ?? "";
}

export function linesOf(repository: Repository, file: string): Lines {
  return holderOf(repository, file).memo(readLines, file);
}

function readLines(repository: Repository, file: string): Lines {
  return new Lines(textOf(repository, file));
}
