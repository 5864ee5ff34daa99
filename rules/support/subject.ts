import path from "node:path";
import type { Check, Finding } from "#checks/types";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import { isGarbled } from "#support/text";
import { unacceptedFindings } from "#suppressions/in-rules";
import type { Context } from "./create-rule.js";
import { openFile, rootSetting } from "./projects.js";

/** The file that one lint call is about. All rules share it. */
export interface Subject {
  /** Absent if the text is no file of a project, or the configuration is bad. */
  target?: { registry: Registry; file: string };
  withFixes: boolean;
  findings<Found extends Finding>(rule: string, check: Check<Found>): readonly Found[];
  /** Why the file cannot be checked. Only the first rule to ask is told, so that it is said once. */
  takeProblem(): string | undefined;
}

const subjects = new WeakMap<object, Subject>();

export function subjectOf<MessageId extends string>(context: Context<MessageId>): Subject {
  // The command and the server bring their own registry, through their parser's services.
  const given = (context.sourceCode.parserServices as { livegate?: Subject } | undefined)?.livegate;
  // The tree is the key because some hosts reuse one source code object for every file.
  return given ?? remember(subjects, context.sourceCode.ast, () => open(context));
}

function open<MessageId extends string>(context: Context<MessageId>): Subject {
  const { filename, physicalFilename, cwd, settings, sourceCode } = context;
  const isFragment = filename !== physicalFilename;
  const opened = isFragment
    ? {}
    : openFile(path.resolve(cwd, filename), sourceCode.text, {
        cwd,
        root: rootSetting(settings.livegate),
      });
  const { target } = opened;
  let { problem } = opened;
  return {
    target,
    // ESLint would write the file back without the bytes that it could not decode.
    withFixes: !isGarbled(sourceCode.text),
    findings: (rule, check) =>
      target ? unacceptedFindings(target.registry, target.file, rule, target.ask(check)) : [],
    takeProblem: () => {
      const taken = problem;
      problem = undefined;
      return taken;
    },
  };
}
