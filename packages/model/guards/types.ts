import type { GuardFault } from "#languages/guards/faults";
import type { Variant } from "#languages/guards/types";
import type { Target } from "#languages/javascript/guards/targets";
import type { TestCall } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import type { PythonTarget } from "#languages/python/guards/targets";
import type { PythonTree } from "#languages/python/tree";
import type { Offsets } from "#support/offsets";

interface Declared {
  /** Where the whole declaration, the word `guards` and the target are written. */
  written: { whole: Offsets; callee: Offsets; target?: Offsets };
  line: number;
  /** `suite > name`, as far as the source shows it. */
  name: string;
  /** The target's name from the root or, if it is not found, as it is written. */
  targetName: string;
  /** The module that it names, and the one that holds the function. */
  targetFiles: string[];
  variants: Variant[];
  /** Each variant must fail the test, not just one. */
  required: boolean;
  faults: GuardFault[];
}

/** One call of `guards`, or one mark. With no faults, it has a target and a test. */
export type Declaration = Declared &
  (
    | { tree: ScriptTree; target?: Target; tests: TestCall[] }
    | { tree: PythonTree; target?: PythonTarget }
  );
