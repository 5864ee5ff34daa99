// Selects and records tests through the events of jest-circus. Jest's own name filter ignores case,
// and cannot tell two tests of one name apart.
import {
  type Failure,
  failureOf,
  NAME_SEPARATOR,
  NO_TIMEOUT,
  type Plan,
} from "../guard-run/protocol.js";
import type { Role, Tracker } from "../guard-run/tracker.js";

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

export interface CircusListener {
  setRole: (role: Role | undefined) => void;
  onEvent: (event: GuardedEvent, state: GuardedState) => void;
}

export function listenToCircus({ timed }: Plan, tracker: Tracker): CircusListener {
  const roles = new Map<Block | undefined, Role>();
  const selected = new Map<Block, string>();
  const finished = new Set<Block | undefined>();
  let role: Role | undefined;

  function select(block: Block, path: string[]): void {
    if (!timed) block.timeout = NO_TIMEOUT;
    for (const child of block.children ?? []) select(child, [...path, child.name]);
    if (block.children) return;
    const id = tracker.admit(path.join(NAME_SEPARATOR), roles.get(block));
    if (id === undefined) block.mode = "skip";
    else selected.set(block, id);
  }

  function follow(event: string, test: Block, id: string): void {
    if (event === "test_start") tracker.began(id);
    if (/^test_(?:done|skip|todo)$/.test(event)) tracker.ended(id, firstFailure(test));
  }

  function onEvent(event: GuardedEvent, state: GuardedState): void {
    if (event.hook && !timed) event.hook.timeout = NO_TIMEOUT;
    if (event.name === "add_test" && role)
      roles.set(state.currentDescribeBlock.children?.at(-1), role);
    if (event.name === "run_start") select(state.rootDescribeBlock, []);
    const id = event.test && selected.get(event.test);
    if (event.test && id !== undefined) follow(event.name, event.test, id);
    if (event.name === "test_done") finished.add(event.test);
    if (event.name !== "run_finish") return;
    for (const [test, name] of selected) {
      const failure = firstFailure(test);
      const result = finished.has(test) ? (failure ? "failed" : "passed") : "skipped";
      tracker.journal({ type: "test", name, state: result, failure });
    }
  }

  return { onEvent, setRole: (next) => (role = next) };
}

function firstFailure({ errors = [] }: Block): Failure | undefined {
  const [first] = errors;
  // Circus pairs what was thrown with an error that holds the test's place.
  return errors.length > 0 ? failureOf(Array.isArray(first) ? first[0] : first) : undefined;
}
