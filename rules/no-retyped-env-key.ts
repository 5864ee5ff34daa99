import { findRetypedKeys } from "#checks/keys/retyped";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-retyped-env-key",
  meta: {
    type: "suggestion",
    docs: { description: "Disallow retyping an env key that has a constant" },
    schema: [],
    messages: {
      retyped:
        "{{key}} is retyped; it is declared as {{constant}} at {{place}}. Import the constant.",
      inlined:
        "{{key}} is retyped; it is declared as {{constant}} at {{place}}. It is not rewritten, because a bundler inlines this spelling: keep the two in step, or read it in that module.",
      inType:
        "{{key}} is retyped; it is declared as {{constant}} at {{place}}. It is not rewritten, because this is a type position: derive the type from the constant.",
      notExported:
        "{{key}} is retyped; it is declared as {{constant}} at {{place}}. It is not rewritten, because the constant is not exported: export it, then import it.",
    },
  },
  create: (context) => reportFindings(context, findRetypedKeys),
});
