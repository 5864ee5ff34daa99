import { expect, test } from "vitest";
import { scriptRefusals } from "#languages/javascript/guards/refusals";
import { parseScript } from "#languages/javascript/parse";
import { pythonRefusals } from "#languages/python/guards/refusals";
import { parsePython } from "#languages/python/tree";

const inScript = (branch) =>
  scriptRefusals(parseScript("a.ts", `const DENIED = 403; function f() { if (a) ${branch} }`).tree);
const inPython = (branch) =>
  pythonRefusals(parsePython("a.py", `def f():\n if a:\n  ${branch}\n`).tree);

test.each([
  ["{ log(); throw error; }", "throws"],
  ["return Promise.reject(error);", "throws"],
  ["run(); else throw error;", "throws"],
  ["return new Response(null, { status: 401 });", "answers"],
  ["return c.json({}, 400);", "answers"],
  ["{ res.status(DENIED).end(); return; }", "answers"],
  ["ctx.status = HttpStatus.NOT_FOUND;", "answers"],
  ["return reply.unauthorized();", "answers"],
  ["return deny(c, 429);", "answers"],
  ["return text.slice(0, 400);", undefined],
  ["setTimeout(retry, 408);", undefined],
  ["return c.json({}, 500);", undefined],
  ["return res.status === 404;", undefined],
  ["later(() => { throw error; });", undefined],
  ["return Kind.NOT_FOUND;", undefined],
])("in a script, if (a) %s: %s", (branch, does) => {
  expect(inScript(branch).map((it) => it.does)).toEqual(does ? [does] : []);
});

test.each([
  ["raise ValueError()", "throws"],
  ["pass\n else:\n  raise ValueError()", "throws"],
  ["abort(404)", "answers"],
  ["return jsonify(error=1), 400", "answers"],
  ["return Response(status=status.HTTP_403_FORBIDDEN)", "answers"],
  ["return HttpResponseForbidden()", "answers"],
  ['return {"statusCode": 401}', "answers"],
  ["response.status_code = HTTPStatus.CONFLICT", "answers"],
  ["return 400, 300", undefined],
  ["width = 400", undefined],
])("in Python, if a: %s: %s", (branch, does) => {
  expect(inPython(branch).map((it) => it.does)).toEqual(does ? [does] : []);
});

test("of nested and chained conditions, only the one next to the throw is a refusal", () => {
  expect(inScript("{ if (b) throw error; } else if (c) run(); else throw error;")).toMatchObject([
    { when: true, path: "f" },
    { when: false, path: "f" },
  ]);
});
