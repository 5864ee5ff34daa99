// Completion goes by the text before the cursor, since code that is being typed seldom parses.
import { type CompletionItem, CompletionItemKind } from "vscode-languageserver/node";
import { isConfigFile } from "#config/defaults";
import { keysOf } from "#model/keys/keys";
import type { KeyPlace } from "#sources/facts";
import { counted } from "#support/wording";
import type { Request } from "../view.js";

const IN_SCRIPT =
  /(?:\b(?:process|meta|Bun)\??\.env(?:\??\.|(?:\?\.)?\[["'`])|\b(?:Deno\.env\.\w+|stubEnv|environ\.\w+|[gs]etenv)\(["'`]|\benviron\[["'])$/;
const IN_DEPLOYMENT =
  /^\s*(?:#\s*|-\s*)?(?:name:\s*|export\s+|ENV\s+|ARG\s+|Environment=)?["']?$|\$\{?$|\benv\.$/;
const CERTAINLY_A_KEY = /(?:\b(?:export|ENV|ARG)\s+|Environment=|\$\{|\benv\.)["']?$/;
const DOTENV = /(?:^|[/.])env(?:\.[^/]*)?$/;

export function keyCompletions(request: Request, offset: number): CompletionItem[] | undefined {
  const { view, document } = request;
  const { lines, text, file } = document;
  const line = text.slice(Math.max(lines.startOf(lines.lineAt(offset)), offset - 200), offset);
  const typed = /\w*$/.exec(line)?.[0] ?? "";
  const start = offset - typed.length;
  if (!takesKey(request, line.slice(0, line.length - typed.length), typed, start)) return undefined;

  const rest = /^\w*/.exec(text.slice(offset, offset + 200))?.[0] ?? "";
  const range = document.range({ start, end: offset + rest.length });
  const keys = keysOf(view.registry);
  return keys.keys.flatMap((key): CompletionItem[] => {
    // The word being typed is a key too by now, and so is a script's own variable.
    const places = keys
      .placesOf(key)
      .filter((place) => (place.file === file ? place.start !== start : !place.local));
    if (places.length === 0 || !/^\w+$/.test(key)) return [];
    const textEdit = { range, newText: key };
    return [{ label: key, kind: CompletionItemKind.Constant, detail: summary(places), textEdit }];
  });
}

function takesKey(
  { view, document }: Request,
  before: string,
  typed: string,
  start: number,
): boolean {
  const { registry } = view;
  const { file } = document;
  if (isConfigFile(file)) return /(?:^|[{,])\s*"$/.test(before) && /^[A-Z]/.test(typed);
  if (registry.hasMark(file, "script")) {
    const isPlace = (place: KeyPlace): boolean =>
      place.start === start && place.through === undefined;
    return (
      IN_SCRIPT.test(before) || (document.isCurrent && keysOf(registry).inFile(file).some(isPlace))
    );
  }
  if (!registry.hasMark(file, "format") || !IN_DEPLOYMENT.test(before)) return false;
  return (
    /^[A-Z]/.test(typed) || CERTAINLY_A_KEY.test(before) || (DOTENV.test(file) && before === "")
  );
}

function summary(places: readonly KeyPlace[]): string {
  const count = (...roles: string[]): number =>
    places.filter(({ role }) => roles.includes(role)).length;
  return `Env key: read in ${counted(count("read"), "place")}, given in ${count("set", "supply")}`;
}
