// What a file's marks, and the `conftest.py` files above it, do to its selection.
import type { ShellWord } from "#formats/shell/commands";
import { fileIn, folderOf, foldersUpFrom } from "#support/paths";
import type { Repository } from "../repository.js";
import type { RunContext } from "../selection/command-line.js";
import { relativePath } from "../selection/stages.js";
import { SELECTED, type Selected } from "../selection/verdicts.js";
import { textOf } from "../texts.js";
import { satisfies } from "./marks.js";

const CHANGES_COLLECTION = /collect_ignore|pytest_ignore_collect/;
const ADDS_MARKS = /add_marker|pytest_collection_modifyitems/;

/** Unknown if a `conftest.py` above the file leaves files out, and names the file or a folder on the way. */
export function unlessIgnored(repository: Repository, file: string): Selected {
  const conftest = foldersUpFrom(folderOf(file))
    .map((folder) => fileIn(folder, "conftest.py"))
    .find((each) => {
      const text = textOf(repository, each);
      const names = relativePath(folderOf(each), file).split("/");
      return (
        CHANGES_COLLECTION.test(text) &&
        (text.includes("collect_ignore_glob") || names.some((name) => text.includes(name)))
      );
    });
  return conftest === undefined
    ? SELECTED
    : { is: "unknown", reason: `${conftest} may leave it out` };
}

/** A file is taken if any of its tests is. */
export function byMarks(
  { repository, place }: RunContext,
  { value, fixed }: ShellWord,
  file: string,
): Selected {
  if (!fixed) return { is: "unknown", reason: "its -m is computed" };
  const added = foldersUpFrom(folderOf(file))
    .map((folder) => textOf(repository, fileIn(folder, "conftest.py")))
    .filter((text) => ADDS_MARKS.test(text))
    .join();
  const { marks = [] } = repository.facts(file).script?.gates ?? {};
  // A mark that only may be there is taken to be absent where that keeps the test in.
  const answers = (marks.length > 0 ? marks : [["*"]]).map((own) => {
    const isDoubtful = (mark: string): boolean => own.includes("*") || added.includes(mark);
    const plain = satisfies(
      value,
      (mark) => own.includes(mark) || (added.includes(mark) ? undefined : false),
    );
    return plain === false
      ? satisfies(value, (mark) => own.includes(mark) || (isDoubtful(mark) ? undefined : false))
      : plain;
  });
  if (answers.includes(true)) return SELECTED;
  return answers.includes(undefined)
    ? { is: "unknown", reason: `its marks are not all written out, and it is given -m "${value}"` }
    : { is: "excluded", by: { text: `its tests by -m "${value}"`, place } };
}
