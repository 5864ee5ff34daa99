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
        "Nothing reads {{key}}, but {{twin}} is {{where}}. {{cure}}, or list {{key}} under keys.external if something else reads it.",
      neverSet:
        "Nothing sets {{key}}, but {{twin}} is {{where}}. {{cure}}, or list {{key}} under keys.external if something else sets it.",
      lookalike:
        "{{key}} is no key that the project uses, but {{twin}} is {{where}}. {{cure}} if that is what is meant.",
      tokenRun:
        "{{key}} shares a run of words with {{twin}}, {{where}}. {{cure}} if that is what is meant.",
      useConstant: "Use {{constant}} (not automatic: the key becomes {{twin}}).",
      useName: "Write {{twin}} (not automatic: it changes which key is used).",
    },
  },
  create: (context) => reportFindings(context, findDriftedKeys, { suggest: suggestForDriftedKey }),
});
