import type { Command } from "./command.js";

interface Listed {
  summary: string;
  /** Only the command that runs is loaded. */
  load: () => Promise<{ default: Command }>;
}

const listed = (name: string, summary: string): [string, Listed] => [
  name,
  { summary, load: () => import(`./commands/${name}.js`) as Promise<{ default: Command }> },
];

export const COMMANDS = new Map([
  listed("check", "Report what the rules find (the default)"),
  listed("keys", "List the env keys: what needs each, reads it and supplies it"),
  listed("explain", "Show a key's places, and why it was or was not reported"),
  listed("tests", "List the test files, and what CI proves of each"),
  listed("parity", "Compare the keys and services of deployment backends"),
  listed("skips", "Audit the skipped tests in test reports"),
  listed("guards", "Break what each guard test guards, and see that it fails"),
  listed("refusals", "Switch each refusal off, and see whether a test notices"),
  listed("init", "Set livegate up in this repository"),
  listed("lsp", "Start the language server"),
]);
