// A test that fails because it asks for something that did not exist yet proves nothing.
import { exportSteps } from "#model/modules/symbols";
import type { Registry } from "#model/registry";
import { firstOf } from "#support/collections";
import type { Failure } from "#tools/guard-run/protocol";
import type { ChangedTest } from "./change.js";

const NO_MODULE =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)|No module named) ["']?([^"'\s]+)/;
const NO_EXPORT =
  /(?:does not provide an export named|Named export|cannot import name) ["']([^"']+)["']/;
const NO_MEMBER =
  /([\w$]+)\)?(?:\(\.\.\.\))? is not a (?:function|constructor)|(?:has no|not have the) attribute '(\w+)'|unexpected keyword argument '(\w+)'|[pP]roperty [`"]([\w$]+)[`"] (?:does not exist|is not defined)/;

/** Gives the name of what a failed test lacked, if that is why it failed. */
export function missingFinder(
  registry: Registry,
  base: Registry,
  product: readonly string[],
): (test: ChangedTest, failure: Failure | undefined) => string | undefined {
  const uses = (version: Registry, name: string): number =>
    product
      .flatMap((file) => version.text(file)?.match(/[\w$]+/g) ?? [])
      .filter((it) => it === name).length;
  const exports = (version: Registry, file: string | undefined, name: string): boolean =>
    file !== undefined && !exportSteps(version, file, [name]).next().done;

  return ({ file, imported }, { message, assertion } = { message: "", assertion: false }) => {
    const named = (NO_MODULE.exec(message) ?? NO_EXPORT.exec(message))?.[1];
    if (named !== undefined) return named;
    const member = NO_MEMBER.exec(message)?.slice(1).find(Boolean);
    if (member !== undefined && uses(registry, member) > uses(base, member)) return member;
    // Under a bundler a name that is not exported is undefined, which an assertion may be the first to meet.
    return firstOf(imported, ({ reference: { from = "", path }, isCalled }) => {
      const [module, name] = [registry.resolve(file, from), path[0] ?? "default"];
      const isNew = exports(registry, module, name) && !exports(base, module, name);
      return isNew && (isCalled || !assertion || message.includes("undefined")) ? name : undefined;
    });
  };
}
