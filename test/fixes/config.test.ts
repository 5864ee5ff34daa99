import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseConfig } from "#config/parse";
import { addEntries, configWith } from "#fixes/config/add";
import { removeEntries } from "#fixes/config/remove";
import { applyEdits } from "#support/edits";

const TABLE = ["gates", "optIn"];
const optIns = (text: string) => parseConfig("config", text).gates.optIn;
const inTable = (table: string) => `{ "gates": { "optIn": ${table} } }`;
const add = (text: string, ...names: string[]) =>
  applyEdits(
    text,
    addEntries(
      text,
      TABLE,
      names.map((name) => ({ name, reason: "r" })),
    ),
  );
const remove = (text: string, ...names: string[]) =>
  applyEdits(
    text,
    removeEntries(
      text,
      optIns(text).filter(({ name }) => names.includes(name)),
    ),
  );

describe("removing entries", () => {
  test.each([
    [`{ "X": "r", "A": "r" }`, `{ "A": "r" }`],
    [`{ "A": "r", "X": "r" }`, `{ "A": "r" }`],
    [`{ "X": "r" }`, `{ }`],
    [`{ "X": "r", "A": "r", "X": "s", "X": "t" }`, `{ "A": "r" }`],
    [`{\n  "A": "r", // a\n  "X": "r"\n}`, `{\n  "A": "r" // a\n}`],
    [`{\r\n  "A": "r",\r\n  "X": "r",\r\n}`, `{\r\n  "A": "r",\r\n}`],
    [
      `{\n  // above\n  "X": "r", // beside\n  "A": "r"\n}`,
      `{\n  // above\n  // beside\n  "A": "r"\n}`,
    ],
    [`{ "A": "r", "X": "r",\n  "B": "r" }`, `{ "A": "r",\n  "B": "r" }`],
  ])("%j", (before, after) => {
    expect(remove(inTable(before), "X")).toBe(inTable(after));
  });
});

describe("adding entries", () => {
  test.each([
    [
      `{\n\t"gates": {\n\t\t"optIn": {\n\t\t\t"A": "r" // a\n\t\t}\n\t}\n}`,
      `{\n\t"gates": {\n\t\t"optIn": {\n\t\t\t"A": "r", // a\n\t\t\t"X": "r",\n\t\t\t"Y": "r"\n\t\t}\n\t}\n}`,
    ],
    [
      `{\r\n  "exclude": [],\r\n}\r\n`,
      `{\r\n  "exclude": [],\r\n  "gates": {\r\n    "optIn": {\r\n      "X": "r",\r\n      "Y": "r",\r\n    },\r\n  },\r\n}\r\n`,
    ],
    [
      `{\n  "gates": { "report": "all" }\n}`,
      `{\n  "gates": {\n    "report": "all",\n    "optIn": {\n      "X": "r",\n      "Y": "r"\n    }\n  }\n}`,
    ],
    [`{}`, `{\n  "gates": {\n    "optIn": {\n      "X": "r",\n      "Y": "r"\n    }\n  }\n}`],
  ])("%j", (before, after) => {
    expect(add(before, "X", "Y")).toBe(after);
  });

  test("a new file is valid, whatever the entry holds", () => {
    const entry = { name: 'a "b"', reason: "line\nbreak \\ */" };
    expect(optIns(configWith(TABLE, [entry]))).toMatchObject([entry]);
  });

  test("a setting that is no table is refused", () => {
    expect(() => add(`{ "gates": false }`, "X")).toThrow("no place for gates.optIn");
  });
});

test("in any layout, edits keep the other entries and every comment, and JSON stays JSON", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", " // c, }\n", "/* c, */");
  const entry = fc.record({ before: gap, after: gap, drop: fc.boolean() });
  const comments = (text: string) => text.match(/c,/g)?.length;
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), fc.boolean(), gap, (entries, comma, end) => {
      const trailing = comma && entries.length > 0 ? "," : "";
      const body = entries.map(({ before, after }, index) => `${before}"K${index}": "r"${after}`);
      const text = inTable(`{${body.join(",")}${trailing}${end}}`);
      const names = entries.map((_, index) => `K${index}`);
      const dropped = names.filter((_, index) => entries[index].drop);
      for (const [result, expected] of [
        [remove(text, ...dropped), names.filter((name) => !dropped.includes(name))],
        [add(text, "NEW"), [...names, "NEW"]],
      ]) {
        expect(optIns(result).map(({ name }) => name)).toEqual(expected);
        expect(comments(result)).toBe(comments(text));
        if (!trailing && !comments(text)) JSON.parse(result);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});
