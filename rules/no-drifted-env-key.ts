import { findDriftedKeys } from "#checks/drift/drifted";
import { suggestForDriftedKey } from "#fixes/keys/drifted";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-drifted-env-key",
  meta: {
    type: "problem",
    docs: { description: "Disallow an env key that is set under one name and read under another" },
    hasSuggestions: true,
    schema: [],
    messages: {
      neverRead:
        "{{key}} has no effect: no code that gets it reads it, but {{twin}} is {{where}}. {{cure}}, or list {{key}} under keys.external if something else reads it.",
      neverSet:
        "Nothing sets {{key}} for this code, so the setting never arrives: {{twin}} is {{where}}. {{cure}}, or list {{key}} under keys.external if something else sets it.",
      staleField:
        "Nothing sets or uses {{key}}, and the schema lacks {{twin}}, which is {{where}} and so goes unchecked or is dropped. {{cure}}.",
      misfedField:
        "The field {{twin}}, {{where}}, is filled from {{key}}, so setting {{twin}} has no effect. {{cure}}.",
      lookalike:
        "{{key}} looks like a misspelling of the env key {{twin}}, {{where}}, and would not reach its reader. {{cure}} if that is what is meant.",
      tokenRun:
        "{{key}} shares a run of words with {{twin}}, {{where}}. {{cure}} if that is what is meant.",
      useConstant: "Use {{constant}} (not automatic: the key becomes {{twin}}).",
      useName: "Write {{twin}} (not automatic: it changes which key is used).",
    },
  },
  create: (context) => reportFindings(context, findDriftedKeys, { suggest: suggestForDriftedKey }),
});
