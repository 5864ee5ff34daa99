import type * as Yaml from "yaml";
import { lazyModule } from "#support/lazy";
import { Unreadable } from "../unreadable.js";
import { Converter, invalidAt, MAX_DEPTH, type Subtree, TOO_DEEP } from "./convert.js";
import { joinValueAt } from "./lenient.js";
import type { YamlNode } from "./nodes.js";

const yaml = lazyModule<typeof Yaml>("yaml");

/** Each costs another parse. */
const MAX_REPAIRS = 30;
/** Checking that keys are unique is quadratic, and most tools let the last one win. */
const OPTIONS = { schema: "failsafe", uniqueKeys: false };
/** The library's trees are a hundred times their text, so a long text's are let go of this often. */
const FOLD_EVERY = 100_000;
const ANCHOR_OR_ALIAS = /[\s[{,][&*]\S/;

/** The documents of a YAML text, or of a range in it. Throws `Unreadable`. */
export function parseYaml(text: string, start = 0, end = text.length): YamlNode[] {
  let source = text.slice(start, end);
  for (let repairs = 0; ; repairs++) {
    const result = documentsIn(source, (folded) => new Converter(text, start, folded));
    if (Array.isArray(result)) return result;
    const repaired = repairs < MAX_REPAIRS ? joinValueAt(source, result.pos[0]) : undefined;
    if (repaired === undefined)
      throw invalidAt(text, start + result.pos[0], result.code.toLowerCase().replaceAll("_", " "));
    source = repaired;
  }
}

function documentsIn(
  source: string,
  converter: (folded: ReadonlyMap<number, Subtree>) => Converter,
): YamlNode[] | Yaml.YAMLError {
  const folded = new Map<number, Subtree>();
  const fold = (value: Yaml.CST.Token, end: number): Yaml.CST.Token => {
    const { offset } = value;
    if (ANCHOR_OR_ALIAS.test(source.slice(offset - 1, end))) return value;
    const [document] = composed([{ type: "document", offset, start: [], value }]);
    if (!document || faultOf(document)) return value;
    folded.set(offset, converter(folded).subtree(document.contents));
    return { type: "scalar", offset, indent: 0, source: "~" };
  };
  const roots: YamlNode[] = [];
  for (const document of composed(tokensOf(source, fold))) {
    const fault = faultOf(document);
    if (fault) return fault;
    roots.push(converter(folded).subtree(document.contents).node);
  }
  return roots;
}

function composed(tokens: Iterable<Yaml.CST.Token>): Generator<Yaml.Document.Parsed> {
  return new (yaml().Composer)(OPTIONS).compose(tokens);
}

function faultOf({ errors }: Yaml.Document.Parsed): Yaml.YAMLError | undefined {
  return errors.find(({ message }) => !message.startsWith("Comments must be separated"));
}

/** Stops before the composer runs out of stack, which can end the process rather than throw. */
function* tokensOf(
  source: string,
  fold: (value: Yaml.CST.Token, end: number) => Yaml.CST.Token,
): Generator<Yaml.CST.Token> {
  const { Lexer, Parser } = yaml();
  const parser = new Parser();
  const seen = new WeakSet<object>();
  let foldedAt = 0;
  for (const lexeme of new Lexer().lex(source)) {
    yield* parser.next(lexeme);
    // The document and the scalar being read are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) throw new Unreadable(TOO_DEEP);
    if (parser.offset - foldedAt < FOLD_EVERY) continue;
    foldedAt = parser.offset;
    for (const token of parser.stack) {
      if (token.type !== "block-map" && token.type !== "block-seq") continue;
      const items: { value?: Yaml.CST.Token }[] = token.items;
      // The parser may still add to the last two.
      for (const [index, item] of items.slice(0, -2).entries()) {
        if (!/^block-(?:map|seq)$/.test(item.value?.type ?? "") || seen.has(item)) continue;
        seen.add(item);
        const end = items[index + 1]?.value?.offset ?? parser.offset;
        item.value &&= fold(item.value, end);
      }
    }
  }
  yield* parser.end();
}
