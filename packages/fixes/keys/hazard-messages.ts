/** Why an import is only suggested. Each is a message of the rule. */
export const HAZARD_MESSAGES = {
  cycle: because("{{module}} leads back to this file, so the import is part of a cycle"),
  sideEffects: because("importing it runs code at {{place}}"),
  loadsPackage: because("importing it loads {{name}}, which may have side effects"),
  mocked: because("{{place}} mocks a module that it comes through"),
  hoisted: because("{{name}} runs before the imports do"),
  serialised: because("this function is sent elsewhere as text, without its imports"),
  boundary: because("the import crosses between client and server code"),
  pinned: because("this assertion would compare the constant with itself"),
  devDependency: because("{{name}} is only a devDependency"),
  requiresEsm: because("this file is CommonJS and {{module}} is an ES module"),
  importsTypeScript: because("this file is JavaScript and {{module}} needs compiling"),
  classicScript: because("this is a plain script, and an import would make it a module"),
  outsideRoot: because("{{module}} is outside what {{name}} compiles"),
  notOwnSource: because("this file seems to be {{kind}}"),
  mayBeInlined: because(
    "the build in {{place}} may replace this spelling of the key, and would miss the constant",
  ),
  apart: because("nothing shows that {{module}} is deployed wherever this file runs"),
  takenAlone: because("{{place}} may copy or mount this file without the constant's module"),
  unpublished: because(
    "the package publishes this file, but leaves out {{module}} or what that loads",
  ),
  redirected: because("an alias in {{place}} may answer the import with another module"),
  needsLiteral: because("the compiler may need a literal here"),
};

export type HazardId = keyof typeof HAZARD_MESSAGES;

export interface Hazard {
  id: HazardId;
  data?: Record<string, string>;
}

function because(reason: string): string {
  return `Import {{constant}} (not automatic: ${reason}).`;
}
