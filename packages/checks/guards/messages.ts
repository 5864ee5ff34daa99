import type { FaultId, Miss } from "#languages/guards/faults";
import { filledIn } from "#support/wording";

/** Here, not in the rule, since `livegate guards` gives a bad declaration the same words. */
export const FAULT_MESSAGES: Record<FaultId, string> = {
  badCall: "Write guards(target, body) or guards(target, options, body).",
  badMark:
    'Write guards("module:function") with the target as a fixed string, and any options by keyword.',
  notStaticTarget:
    'The target must be a fixed "module#path" string or an imported function, so that it can be found without running the test.',
  noPath: 'The target "{{target}}" needs a module and a function: write "module#path".',
  unresolved: 'The module "{{module}}" does not resolve to a script of this project.',
  unreadable: "The target's module {{file}} cannot be parsed.",
  unknownFunction: "{{file}} has no function {{path}}.{{hint}}",
  notAFunction: "{{path}} in {{file}} is not written as a function.{{hint}}",
  ambiguous:
    "{{path}} matches several functions ({{places}}). Give a longer path, or a `replace` text that only one of them holds.",
  notStaticOption: "{{what}} must be written out in this file, as {{shape}}.",
  unknownOption: "There is no option {{name}}. {{hint}}",
  emptyList: "An empty {{option}} checks nothing. Add an entry or remove the option.",
  emptyText: "The text to replace is empty.",
  occurrences:
    "{{text}} occurs {{count}} times in {{path}} ({{place}}); it must occur exactly once.",
  unchanged: "The defective text is the same as the correct text, so nothing would change.",
  doesNotParse: "With this replacement {{file}} does not parse, which would fail any test.",
  unknownName: "With this replacement {{name}} is not defined, which would fail any test.",
  unknownVariant: "{{path}} has no variant {{id}}. It has {{known}}.",
  noVariants: "No variant can be generated for {{path}}. Name the defect in `replace`.",
  notABody: "This declaration is not a test's body: write test(title, guards(target, body)).",
  notOnATest: "This mark is on no test that pytest collects here, so it guards nothing.",
  skipped: "This test is skipped, so it guards nothing.",
  otherRunner:
    "Guards run under Vitest, Jest, node:test and pytest, and this test is for {{runner}}.",
  mocked: "This file mocks {{file}} (at {{place}}), so the guarded function never runs.",
};

export function describeFault({ messageId, data }: Miss): string {
  return filledIn(FAULT_MESSAGES[messageId], data);
}
