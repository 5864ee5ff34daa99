// What one field's validator demands of a variable, and what it makes of its text.
import type { Field, KeySite } from "#sources/facts";
import { returnedBy } from "../env-objects.js";
import { referenceOf } from "../references.js";
import { bindingOf, functionOf, valueBehind } from "../scope.js";
import {
  defaultOf,
  isFunction,
  literalOffsets,
  memberChain,
  nameOf,
  propertyValue,
  stringOf,
  unwrap,
} from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";

export type FieldFacts = Pick<KeySite, "optional" | "default"> & { field: Field };

/** One call or option of a validator, in the order that they apply: `string`, `min`, `optional`. */
interface Step {
  name: string;
  given: readonly Node[];
}

const MAX_DEPTH = 48;
export const VALIDATORS =
  /^(?:zod(?:\/.*)?|valibot|(?:@hapi\/)?joi|yup|envalid|envsafe|convict|arktype|superstruct|class-(?:validator|transformer)|@sinclair\/typebox|@t3-oss\/env-\w+|@(?:ioc:Adonis|adonisjs)\/.*)$/;
const LENIENT_LIBRARY = /^(?:(?:@hapi\/)?joi|yup)$/i;

const TEXT = /^(?:string|str|url|email|uuid|host|enum|picklist|literal|nativeEnum|secret)$/;
const NUMBER = /^(?:number|num|port|int|integer|nat)$/;
const BOOLEAN = /^(?:bool|stringbool|boolean)$/;
const CHOICES = /^(?:enum|nativeEnum|picklist|literal|valid|oneOf|choices|in)$/;
const OPTIONAL = /^(?:optional|nullish|exactOptional|notRequired)$/;
const DEFAULT = /^(?:default|prefault|catch|fallback)$/;
/** Steps that check or describe a value, and neither change it nor let it be missing. */
const CHECKS =
  /^(?:z|v|Joi|joi|yup|Env|schema|coerce|pipe|describe|description|desc|docs?|example|meta|brand|readonly|required|defined|exist|nullable|min|max|gte?|lte?|length|m(?:in|ax)(?:Length|Value)|non[eE]mpty|notEmpty|positive|nonnegative|regex|pattern|matches|startsWith|endsWith|includes|uri|hostname|format|refine|superRefine|check|json|env|arg|sensitive|type)$/;
/** Valibot's, which take the schema as their first argument. */
const WRAPS = /^(?:optional|nullish|nullable|exactOptional|fallback)$/;

/** A property of an object schema. */
export function describeValidator(tree: ScriptTree, validator: Node): FieldFacts {
  return describe(tree, stepsOf(tree, validator, 0));
}

/** A property of a class, with class-validator's decorators. */
export function describeProperty(
  tree: ScriptTree,
  { decorators, value }: NodeOf<"PropertyDefinition">,
): FieldFacts {
  const steps = decorators.map(({ expression }): Step => {
    const name = nameOf(expression.type === "CallExpression" ? expression.callee : expression);
    const plain = (name ?? "").replace(/^Is/, "").replace(/^./, (first) => first.toLowerCase());
    return { name: plain, given: [] };
  });
  return describe(tree, value ? [...steps, { name: "default", given: [value] }] : steps);
}

/** An object of options, as convict and JSON Schema have. */
export function describeOptions(tree: ScriptTree, options: Node, isRequired: boolean): FieldFacts {
  const type = propertyValue(options, "format") ?? propertyValue(options, "type");
  const name = type?.type === "ArrayExpression" ? "enum" : type && nameOf(type)?.toLowerCase();
  const steps = [{ name: name ?? "?", given: [] }, ...optionSteps(options)];
  return describe(tree, isRequired ? steps : [...steps, { name: "optional", given: [] }]);
}

function stepsOf(tree: ScriptTree, expression: Node, depth: number): Step[] {
  const follow = (node: Node): Step[] => stepsOf(tree, node, depth + 1);
  const node = unwrap(expression);
  if (depth > MAX_DEPTH) return [{ name: "?", given: [] }];
  if (node.type === "CallExpression") {
    const helper = functionOf(bindingOf(tree, node.callee));
    const [made, ...others] = helper ? returnedBy(tree, helper) : [];
    if (made && others.length === 0) return follow(made);
    const steps = follow(node.callee);
    const name = steps.at(-1)?.name ?? "";
    const [first, second] = node.arguments;
    // A method has a schema before it; a function has at most its library's name.
    const isFunctional =
      steps.length <= 2 &&
      unwrap(node.callee).type !== "CallExpression" &&
      memberChain(node.callee).root.type !== "CallExpression";
    if (isFunctional && name === "pipe") return node.arguments.flatMap(follow);
    if (isFunctional && first && WRAPS.test(name)) {
      const outer = second ? { name: "default", given: [second] } : { name, given: [] };
      return [...follow(first), outer];
    }
    return [...steps.slice(0, -1), { name, given: node.arguments }, ...optionSteps(first)];
  }
  const { root, path } = memberChain(node);
  const members = path.map((name): Step => ({ name, given: [] }));
  if (root !== node) return [...follow(root), ...members];
  const value = valueBehind(tree, node);
  const { from, path: imported = [] } = referenceOf(tree, node) ?? {};
  if (from === undefined && value !== node) return follow(value);
  const isKnown = from === undefined || VALIDATORS.test(from) || /^[zv]$/.test(nameOf(node) ?? "");
  const isWhole = from !== undefined && /^(?:default)?$/.test(imported.join());
  const library = isWhole && (LENIENT_LIBRARY.test(from) ? "joi" : "z");
  const name = isKnown && (library || (imported.at(-1) ?? nameOf(node)));
  return [{ name: name || "?", given: [] }];
}

/** envalid's `str({ default: "x", choices })`. */
function optionSteps(options: Node | undefined): Step[] {
  return ["choices", "devDefault", "requiredWhen", "default"].flatMap((name) => {
    const value = propertyValue(options, name);
    return value ? [{ name, given: [value] }] : [];
  });
}

function describe(tree: ScriptTree, steps: readonly Step[]): FieldFacts {
  const has = (names: RegExp): boolean => steps.some(({ name }) => names.test(name));
  const fallback = steps.findLast(({ name }) => DEFAULT.test(name))?.given[0];
  const given = defaultOf(fallback);
  const isLenient = has(LENIENT_LIBRARY) && !has(/^(?:required|defined|exist|when)$/);
  const optional = fallback !== undefined || has(OPTIONAL) || isLenient;
  const others = steps.filter(
    ({ name }) =>
      ![TEXT, NUMBER, BOOLEAN, CHOICES, OPTIONAL, DEFAULT, CHECKS].some((known) =>
        known.test(name),
      ),
  );
  // zod's `coerce` makes "undefined" or false of a missing value.
  const coercesMissing = has(/^coerce$/) && !has(NUMBER);
  const isUnderstood = others.every(({ name }) => /^(?:transform|trim|to[A-Z]\w+)$/.test(name));
  const needed = !optional && isUnderstood && !coercesMissing;
  return {
    ...(optional && { optional }),
    ...(given && { default: given }),
    field: {
      ...(needed && { needed }),
      ...(has(CHOICES) && { hasChoices: true }),
      ...outputOf(tree, steps, others),
    },
  };
}

function outputOf(
  tree: ScriptTree,
  steps: readonly Step[],
  others: readonly Step[],
): Pick<Field, "output" | "equals"> {
  const has = (names: RegExp): boolean => steps.some(({ name }) => names.test(name));
  if (has(NUMBER)) return { output: others.length === 0 ? "number" : "other" };
  if (others.length === 0) {
    if (!has(BOOLEAN)) return { output: "text" };
    return { output: has(/^coerce$/) ? "truthy" : "boolean" };
  }
  const last = steps.findLast(({ name }) => !CHECKS.test(name));
  const isOnlyTransformed = others.length === 1 && others[0] === last && last?.name === "transform";
  const equals = isOnlyTransformed && !has(BOOLEAN) && comparedText(tree, last.given[0]);
  return equals ? { output: "equals", equals } : { output: "other" };
}

/** The text in `(value) => value === "text"`. */
function comparedText(tree: ScriptTree, given: Node | undefined): Field["equals"] {
  const transform = given && valueBehind(tree, given);
  if (!transform || !isFunction(transform) || transform.body?.type !== "BinaryExpression")
    return undefined;
  const { operator, left, right } = transform.body;
  const [parameter] = transform.params;
  const isPlain = operator === "===" && parameter && nameOf(left) === nameOf(parameter);
  return isPlain && stringOf(right) !== undefined ? literalOffsets(right) : undefined;
}
