// Selects and records tests through the events of jest-circus. Jest's own name filter ignores case,
// and cannot tell two tests of one name apart.
import type { Role } from "../guard-run/probe.js";
import {
  type Failure,
  failureOf,
  isSelected,
  type Journal,
  NAME_SEPARATOR,
  NO_TIMEOUT,
  type Plan,
} from "../guard-run/protocol.js";

interface Block {
  name: string;
  mode?: string;
  timeout?: number;
  children?: Block[];
  errors?: unknown[];
}

export interface GuardedEvent {
  name: string;
  test?: Block;
  hook?: Block;
}

export interface GuardedState {
  rootDescribeBlock: Block;
  currentDescribeBlock: Block;
}

interface Listener {
  setRole: (role: Role | undefined) => void;
  onEvent: (event: GuardedEvent, state: GuardedState) => void;
}

export function listenToCircus({ selection, timed }: Plan, journal: Journal): Listener {
  const declared = new Set<Block | undefined>();
  const selected = new Map<Block, string>();
  const finished = new Set<Block | undefined>();
  let role: Role | undefined;

  function select(block: Block, path: string[]): void {
    const name = path.join(NAME_SEPARATOR);
    if (!timed) block.timeout = NO_TIMEOUT;
    if (block.children) for (const child of block.children) select(child, [...path, child.name]);
    else if (isSelected(selection, name, declared.has(block))) selected.set(block, name);
    else {
      block.mode = "skip";
      if (selection !== "declared") journal({ type: "other", name });
    }
  }

  function onEvent(event: GuardedEvent, state: GuardedState): void {
    if (event.hook && !timed) event.hook.timeout = NO_TIMEOUT;
    if (event.name === "add_test" && role)
      declared.add(state.currentDescribeBlock.children?.at(-1));
    if (event.name === "run_start") select(state.rootDescribeBlock, []);
    if (event.name === "test_done") finished.add(event.test);
    if (event.name !== "run_finish") return;
    for (const [test, name] of selected) {
      const failure = firstFailure(test);
      const result = finished.has(test) ? (failure ? "failed" : "passed") : "skipped";
      journal({ type: "test", name, state: result, failure });
    }
  }

  return { onEvent, setRole: (next) => (role = next) };
}

function firstFailure({ errors = [] }: Block): Failure | undefined {
  const [first] = errors;
  // Circus pairs what was thrown with an error that holds the test's place.
  return errors.length > 0 ? failureOf(Array.isArray(first) ? first[0] : first) : undefined;
}
