import { expect, test } from "vitest";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";

test.each([
  ["naïve 日本語 🙂 a\\b", "naïve 日本語 🙂 a\\b"],
  ["\u001b[2Jgone\u0007", "\\u001b[2Jgone\\u0007"],
  ["\u009b31m\u007f", "\\u009b31m\\u007f"],
  ["a\r\n::error::b\tc", "a\\r\\n::error::b c"],
  ["\u202Egnp.exe\u2066\u2028", "\\u202egnp.exe\\u2066\\u2028"],
  ["half \ud83d", "half \\ud83d"],
])("%j on a terminal", (text, shown) => {
  expect(forTerminal(text)).toBe(shown);
});

test.each([
  ["API_URL is read at src/a.ts:3.", "API_URL is read at src/a.ts:3."],
  ["__proto__ *a* ~b~ `c` $d$", "\\_\\_proto\\_\\_ \\*a\\* \\~b\\~ \\`c\\` \\$d\\$"],
  ["<img src=x> &amp; ![a](b)", "\\<img src=x\\> \\&amp; !\\[a\\](b)"],
  ["a | b\\|\n\n# c", "a \\| b\\\\\\| # c"],
  ["    # title", "\\# title"],
  ["1. one", "1\\. one"],
  ["https://example.com www.example.com", "https\\://example.com www\\.example.com"],
])("%j in Markdown", (text, shown) => {
  expect(forMarkdown(text)).toBe(shown);
});

test("a code span cannot be closed from inside", () => {
  expect(asMarkdownCode("A_B")).toBe("`A_B`");
  expect(asMarkdownCode("`a``\n")).toBe("``` `a``\\n ```");
  expect(asMarkdownCode("a|b", { inTable: true })).toBe("`a\\|b`");
});
