// Gates, and the code that feeds them, reduced to expressions that can be cached and evaluated
// without the syntax tree. Strings and numbers are kept as their places, since they may be values.
import type { Span } from "#sources/facts";
import type { Reference, Runner } from "./names.js";

export type Expression =
  | { kind: "unknown" }
  /** With no `value`, it is `undefined`. */
  | { kind: "constant"; value?: boolean | null }
  | { kind: "string" | "number" | "regexp"; start: number; end: number }
  | { kind: "environment" }
  /** The environment as a schema gives it back. */
  | { kind: "parsed" }
  /** `test` or `test.skip`, as a value. */
  | { kind: "tester"; skips: boolean }
  | { kind: "skips"; tester: Expression }
  | { kind: "global"; name: string }
  /** A module-level name of this file. */
  | { kind: "name"; name: string }
  | { kind: "import"; reference: Reference }
  /** Named by the offset of its declaration. */
  | { kind: "parameter"; id: number }
  /** `skipsWhen` is true for the arguments with which a call of it skips a test. */
  | { kind: "function"; parameters: Parameter[]; result: Expression; skipsWhen?: Expression }
  | { kind: "call"; callee: Expression; arguments: Expression[]; name?: string }
  /** `at` is the offset of the property, where a read of the environment has its site. */
  | { kind: "member"; object: Expression; property: string | Expression; at: number }
  | { kind: "unary"; operator: string; operand: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "choice"; test: Expression; whenTrue: Expression; whenFalse: Expression }
  | { kind: "default"; value: Expression; otherwise: Expression }
  | { kind: "array"; items: Expression[] }
  | { kind: "object"; properties: [string, Expression][]; spreads: Expression[] };

/** The member of a function that answers with its `skipsWhen`. No source can name it. */
export const SKIPS_WHEN = "skips when";

export interface Parameter {
  id: number;
  rest?: true;
}

export interface Condition extends Span {
  expression: Expression;
  /** The truth value at which it keeps the test from running. */
  shutsWhen: boolean;
}

export interface TestGate {
  /** The gate is shut when all of them shut it. Outer ones come first. */
  conditions: Condition[];
  runner?: Runner;
  /** It is decided inside a test or a hook, not while the file is loaded. */
  atRunTime?: true;
  /** It is a check of `defineGate`. */
  isCheck?: true;
}

export interface GateFacts {
  gates: TestGate[];
  /** The module-level names that may feed a gate, here or in another file. */
  definitions: [string, Expression][];
  /** For each test, the indexes of the gates that it stands behind. Alike lists are one. */
  tests?: number[][];
  /** For each of pytest's tests, the names of its marks, with `*` if it may have others. */
  marks?: string[][];
  /** Its tests are declared with something that another module of the project exports. */
  importsTester?: true;
  sendsRequests?: true;
  /** Values that the file hands on, which a gate's key may be among. */
  handedOn?: Expression[];
  /** The tests and hooks that touch the environment. They run after the file has loaded. */
  deferred?: [start: number, end: number][];
}

/** The expressions directly inside one. */
export function partsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "skips":
      return [expression.tester];
    case "function":
      return [expression.result, ...(expression.skipsWhen ? [expression.skipsWhen] : [])];
    case "call":
      return [expression.callee, ...expression.arguments];
    case "member": {
      const { object, property } = expression;
      return typeof property === "string" ? [object] : [object, property];
    }
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "choice":
      return [expression.test, expression.whenTrue, expression.whenFalse];
    case "default":
      return [expression.value, expression.otherwise];
    case "array":
      return expression.items;
    case "object":
      return [...expression.properties.map(([, value]) => value), ...expression.spreads];
    default:
      return [];
  }
}
