import vm from "node:vm";
import { expect, test } from "vitest";
import { instrumentBaseline, instrumentVariant } from "#guards/instrument";
import { functionsAt } from "#languages/javascript/guards/functions";
import { parseScript } from "#languages/javascript/parse";

/** Runs `f`'s module, instrumented for the edit of the text between `«` and `»`. */
function run(marked: string, { as = "baseline", text = "0" } = {}) {
  const code = marked.replace(/[«»]/g, "");
  const { tree } = parseScript("a.js", code);
  const target = { ...functionsAt(tree, ["f"])[0], tree };
  const variant = {
    id: "v",
    edit: { start: marked.indexOf("«"), end: marked.indexOf("»") - 1, text },
  };
  const instrumented =
    as === "baseline"
      ? instrumentBaseline(target, [variant], [])
      : instrumentVariant(target, variant, []);
  const seen = { calls: 0, reached: false, loaded: false };
  const __livegate = {
    called: () => seen.calls++,
    reached: () => (seen.reached = true),
    loaded: (token) => (seen.loaded = token === instrumented.token),
  };
  const context = { __livegate, result: undefined };
  vm.runInNewContext(instrumented.text, context);
  expect(instrumented.text.split("\n")).toHaveLength(code.split("\n").length);
  return { ...seen, result: context.result };
}

test.each([
  "function f(a) { if (a) return «1»; return 2 }",
  "function f(a) { if (!a) return 2; else return «1» }",
  "function f(a) {\n if (!a) return 2\n «const b = 1\n return b»\n}",
  "function f(a) { switch (a) { case true: return «1»; default: return 2 } }",
  "function f(a) { outer: for (let i = 0; a; ) { for (;;) { «if (i++) return 1»; continue outer } } return 2 }",
  "const f = (a) => a ? «1» : 2",
  "const f = (a) => (a && «1») || 2",
  "const f = (a) => ({ true: () => «1», false: () => 2 })[a]()",
  "function f(a) { return ((n = «1») => n)(a ? undefined : 2) }",
  'function f(a) { "use strict"\n if (a && this === undefined) { return «1» } return 2 }',
  "function f(a) { try { if (a) throw 0; return 2 } catch { return «1» } }",
])("%j behaves as before, and tells whether the edit is reached", (code) => {
  const common = { calls: 1, loaded: true };
  expect(run(`${code}\nresult = f(true) // end`)).toEqual({ ...common, reached: true, result: 1 });
  expect(run(`${code}\nresult = f(false)`)).toEqual({ ...common, reached: false, result: 2 });
});

test.each([
  ["const f = «(a) => a»; result = f(5)", "() => 7"],
  ["function f«(a) { return a» }; result = f(5)", "(a, b = () => 7) { return b()"],
  ["const f = () => «1»; result = f()", "7"],
])("a variant of %j is still counted", (code, text) => {
  expect(run(code, { as: "variant", text })).toMatchObject({ calls: 1, loaded: true, result: 7 });
});
