import { REASON_ANNOTATION, REASON_FIELD } from "./skip-reason.js";

interface TestCase {
  result(): { state: string; note?: string | undefined };
  meta(): object;
}

interface Task {
  annotations?: { type: string; message: string }[];
}

/**
 * Vitest leaves the note of `context.skip(note)` out of its JUnit and JSON reports. Listed beside
 * either reporter, this one copies the note to where they do write it. It prints nothing.
 */
export default class SkipReasonReporter {
  onTestModuleEnd(testModule: { children: { allTests(): Iterable<TestCase> } }): void {
    for (const test of testModule.children.allTests()) {
      const { state, note } = test.result();
      if (state !== "skipped" || !note || REASON_FIELD in test.meta()) continue;
      Reflect.set(test.meta(), REASON_FIELD, note);
      // `annotations()` gives a copy, so the task is the only way in.
      const { task } = test as { task?: Task };
      task?.annotations?.push({ type: REASON_ANNOTATION, message: note });
    }
  }
}
