import type { Config } from "#config/types";
import type { Unchecked } from "#sources/facts";
import { selectionOf } from "#sources/selection";
import type { Listing, Source } from "#sources/source";
import type { Entry } from "./entry.js";
import { isNeverRead, type Stale, stampOf } from "./read-entry.js";

export interface Survey {
  config: Config;
  files: string[];
  stale: Stale[];
  unreadable: Unchecked[];
}

/** Which of the listed files belong to the project, and which of those have to be read again. */
export function surveyFiles(
  source: Source,
  listing: Listing,
  config: Config,
  known: ReadonlyMap<string, Entry>,
): Survey {
  const isSelected = selectionOf(config);
  const listed =
    !config.file || listing.files.includes(config.file)
      ? listing.files
      : [...listing.files, config.file].sort();
  const survey: Survey = {
    config,
    files: [],
    stale: [],
    unreadable: listing.unreadable.filter(({ file }) => isSelected(`${file}/-`)),
  };
  for (const file of listed.filter(isSelected)) {
    const isRead = !isNeverRead(file);
    const stamp = isRead ? stampOf(source, file) : "never read";
    if (stamp === undefined) continue;
    survey.files.push(file);
    const entry = known.get(file);
    if (isRead && (stamp === "" || entry?.stamp !== stamp)) {
      survey.stale.push({ file, stamp, knownHash: entry?.hash });
    }
  }
  return survey;
}
