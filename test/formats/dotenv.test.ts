import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDotenv } from "#formats/dotenv/parse";
import { expectSites, factsOf, formatOf, text } from "./marked.js";

test("every form of line", () => {
  const { sites, mentions } = expectSites(
    ".env.example",
    "dotenv",
    text`
      «s:PLAIN»=HUNTER_2
      export «s:EXPORTED» = "HUNTER_2" # NOT_A_KEY=1
        «s:lower.dotted»='§{NOT_EXPANDED}'
      «s:COLON»: HUNTER_2
      «s:FROM_HOST»
      «s:EMOJI»=🙂 §{«r:AFTER_EMOJI»:-HUNTER_2} §«r:PLAIN» pa§HUNTER_2 \§{ESCAPED}
      «s:PASSED_ON»=§{PASSED_ON:-x}
      «s:MULTI»="first \" line
      HUNTER_2=inside
      "
      «s:UNCLOSED»="HUNTER_2
      «s:NEXT»="b"
      «s:PEM»=-----BEGIN PRIVATE KEY-----
      Abc+/
      Abc=
      -----END PRIVATE KEY-----
      # «d:OPTIONAL»=HUNTER_2
      ## export «d:ALSO_OPTIONAL» = "unclosed
      # Note: prose
      # A = b, where x=1
      # SECTION_TITLE
      just words
      «s:LAST»=`,
  );
  expect(new Set(sites.filter(({ role }) => role !== "read").map(({ group }) => group))).toEqual(
    new Set([0]),
  );
  expect(mentions).toEqual([]);
});

test.each([
  ".env",
  "a/.env.local",
  ".env-test",
  "prod.env",
  "app.env.example",
  "env.example",
  ".dev.vars",
  "etc/default/web",
])("%s is a dotenv file", (file) => expect(formatOf(file, "A=1")?.name).toBe("dotenv"));

test.each([".env.d.ts", "app.env.json", ".env.md", ".env.vault", "environment", ".envoy"])(
  "%s is not",
  (file) => expect(formatOf(file, "A=1")).toBeUndefined(),
);

test("whatever the values hold, the keys and values come back as written", () => {
  const textOf = (units: string[]) => fc.string({ unit: fc.constantFrom(...units) });
  const value = fc.oneof(
    textOf(["a", "=", "🙂", "B_C", "\\"]).map((inner) => ({ inner, quote: "" })),
    textOf(["a", " #", "\nB_C=", '\\"', "\\\\", "'"]).map((inner) => ({ inner, quote: '"' })),
    textOf(["a", " #", "\nB_C=", '"']).map((inner) => ({ inner, quote: "'" })),
  );
  const line = fc.record({
    before: fc.constantFrom("", "  ", "export ", "\n", "# it's a \"comment\n"),
    key: fc.stringMatching(/^[A-Z_][A-Z0-9_]{0,8}$/),
    equals: fc.constantFrom("=", " = "),
    value,
    after: fc.constantFrom("\n", "\r\n", "\r", " # note\n"),
  });
  const holds = fc.property(fc.array(line), (lines) => {
    let content = "";
    const expected = lines.map(({ before, key, equals, value: { inner, quote }, after }) => {
      const start = content.length + before.length;
      content += before + key + equals + quote + inner + quote + after;
      return { key, start, value: inner };
    });
    expect(parseDotenv(content)).toMatchObject(expected);
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});

test("any text gives sites that spell their keys", () => {
  const unit = fc.constantFrom(
    "A_B",
    "=",
    '"',
    "'",
    "\n",
    "\r",
    "#",
    " ",
    "${",
    "}",
    "$",
    "\\",
    "🙂",
  );
  const holds = fc.property(fc.string({ unit, maxLength: 40 }), (content) => {
    for (const { key, start, end } of factsOf(".env", content).sites)
      expect(content.slice(start, end)).toBe(key);
  });
  fc.assert(holds, { seed: 2, numRuns: 1000 });
});
