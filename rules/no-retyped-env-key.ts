import { findRetypedKeys } from "#checks/keys/retyped";
import { fixRetypedKey, suggestForRetypedKey } from "#fixes/keys/retyped";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-retyped-env-key",
  meta: {
    type: "suggestion",
    docs: { description: "Disallow retyping an env key that has a constant" },
    fixable: "code",
    hasSuggestions: true,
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
      notPublic:
        "{{key}} is retyped; it is declared as {{constant}} at {{place}}. It is not rewritten, because the constant is not exported by its package: add it to an entry point, then import it.",
      cycle:
        "Import {{constant}} (not automatic: {{module}} leads back to this file, so the import is part of a cycle).",
      sideEffects: "Import {{constant}} (not automatic: importing it runs code at {{place}}).",
      loadsPackage:
        "Import {{constant}} (not automatic: importing it loads {{name}}, which may have side effects).",
      mocked:
        "Import {{constant}} (not automatic: {{place}} mocks a module that it comes through).",
      hoisted: "Import {{constant}} (not automatic: {{name}} is hoisted above the imports).",
      serialised:
        "Import {{constant}} (not automatic: this function is sent elsewhere as text, without its imports).",
      boundary:
        "Import {{constant}} (not automatic: the import crosses between client and server code).",
      pinned:
        "Import {{constant}} (not automatic: this assertion would compare the constant with itself).",
      devDependency: "Import {{constant}} (not automatic: {{name}} is only a devDependency).",
      requiresEsm:
        "Import {{constant}} (not automatic: this file is CommonJS and {{module}} is an ES module).",
      importsTypeScript:
        "Import {{constant}} (not automatic: this file is JavaScript and {{module}} needs compiling).",
      classicScript: "Import {{constant}} (not automatic: this is a classic script, not a module).",
      outsideRoot:
        "Import {{constant}} (not automatic: {{module}} is outside what {{name}} compiles).",
      notOwnSource: "Import {{constant}} (not automatic: this file seems to be {{kind}}).",
      mayBeInlined:
        "Import {{constant}} (not automatic: the build in {{place}} may replace this spelling of the key, and would miss the constant).",
      apart:
        "Import {{constant}} (not automatic: nothing shows that {{module}} is present wherever this file runs).",
      takenAlone:
        "Import {{constant}} (not automatic: {{place}} may take this file without the constant's module).",
      unpublished:
        "Import {{constant}} (not automatic: the package publishes this file, but leaves out {{module}} or what that loads).",
      redirected:
        "Import {{constant}} (not automatic: {{place}} may answer the import with another module).",
      needsLiteral: "Import {{constant}} (not automatic: the compiler may need a literal here).",
    },
  },
  create: (context) =>
    reportFindings(context, findRetypedKeys, { fix: fixRetypedKey, suggest: suggestForRetypedKey }),
});
