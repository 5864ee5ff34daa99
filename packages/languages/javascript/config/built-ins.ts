// The functions of the language and of Node that configurations use.
import path from "node:path";
import {
  ABSENT,
  CHECKOUT,
  type ConfigValue,
  forEachOption,
  itemsIn,
  listValue,
  NOT_KNOWN,
  oneOf,
  overlaid,
  plainText,
  textValue,
  truthOfValue,
} from "../../facts/config-values.js";

type Args = readonly ConfigValue[];

/** Works out a text from others. It stands where the last of them does. */
export function fromTexts(values: Args, make: (...texts: string[]) => string): ConfigValue {
  const choice = values.find(({ kind }) => kind === "either");
  if (choice) {
    return forEachOption(choice, (option) =>
      fromTexts(values.with(values.indexOf(choice), option), make),
    );
  }
  const texts = values.flatMap((value) => (value.kind === "text" ? value : []));
  const text = texts.length === values.length ? make(...texts.map(({ text }) => text)) : undefined;
  return text === undefined || text.length > 10_000
    ? NOT_KNOWN
    : textValue(text, texts.findLast(({ place }) => place)?.place);
}

export function applyOperator(
  operator: string,
  left: ConfigValue,
  right: ConfigValue,
): ConfigValue {
  if (operator === "+") return fromTexts([left, right], (a, b) => a + b);
  const sides = [left, right].flatMap(
    (side) =>
      (side.kind === "text"
        ? [side.text]
        : side.kind === "constant"
          ? [side.value]
          : []) as unknown[],
  );
  if (sides.length < 2 || !/^[!=]==$/.test(operator)) return NOT_KNOWN;
  return { kind: "constant", value: (sides[0] === sides[1]) === (operator === "===") };
}

/** `name` is a global's, or `module#export`. Undefined if it is not one of these. */
export function callBuiltIn(name: string, args: Args): ConfigValue | undefined {
  const [first = NOT_KNOWN] = args;
  switch (name.replace(/^node:/, "").replace(/^(?:pathe|path\/posix)#|^path#posix\./, "path#")) {
    case "path#join":
      return fromTexts(args, (...parts) => path.posix.join(...parts));
    case "path#resolve":
      return fromTexts(args, (...parts) =>
        path.posix.join(
          ...parts.slice(
            Math.max(
              0,
              parts.findLastIndex((part) => part.startsWith(CHECKOUT)),
            ),
          ),
        ),
      );
    case "path#dirname":
      return fromTexts(args, (file) => path.posix.dirname(file));
    case "URL":
      return fromTexts(args, (relative, base = "") =>
        path.posix.join(base.replace(/[^/]*$/, ""), relative),
      );
    case "Boolean": {
      const value = truthOfValue(first);
      return value === undefined ? NOT_KNOWN : { kind: "constant", value };
    }
    case "process.cwd":
      return textValue(".");
    case "Object.assign":
      return args.reduce((base, over) => overlaid(base, over), first);
    case "url#fileURLToPath":
    case "Object.freeze":
    case "Promise.resolve":
      return first;
    default:
      return undefined;
  }
}

export function callMethod(receiver: ConfigValue, name: string, args: Args): ConfigValue {
  const [first = NOT_KNOWN] = args;
  if (receiver.kind === "text" && name === "toString") return receiver;
  if (receiver.kind !== "list") return NOT_KNOWN;
  const mapped = (): ConfigValue[] =>
    receiver.items.map((item) =>
      first.kind === "function" && item.kind !== "unknown" ? first.call([item]) : NOT_KNOWN,
    );
  switch (name) {
    case "concat":
      return listValue([receiver, ...args].flatMap(itemsIn));
    case "map":
      return listValue(mapped());
    case "flatMap":
      return listValue(mapped().flatMap(itemsIn));
    case "filter": {
      const verdicts =
        first.kind === "installed" && first.name === "Boolean" ? receiver.items : mapped();
      return listValue(
        receiver.items.flatMap((item, index) => {
          const isKept = truthOfValue(verdicts[index] ?? NOT_KNOWN);
          return isKept === undefined ? oneOf([item, ABSENT]) : isKept ? item : [];
        }),
      );
    }
    case "join":
      return fromTexts(receiver.items, (...texts) => texts.join(plainText(first) ?? ","));
    default:
      return NOT_KNOWN;
  }
}
