import type { ProposedGroup } from "#checks/parity/propose";
import type { Proposals } from "#checks/proposals";
import { SCHEMA_PATH } from "#config/defaults";
import { forTerminal } from "#support/plain-text";

/** The proposals as commented settings, which are valid once their `//` is removed. */
export function proposalLines({ optIns, parity }: Proposals): string[] {
  const gates = [
    "/* Tests are gated on these keys. Keep those that are deliberate switches, and say why. */",
    ...commented([
      '"gates": {',
      '  "optIn": {',
      ...optIns.map((key) => `    ${json(key)}: "",`),
      "  },",
      "},",
    ]),
  ];
  const groups = [
    "/* These backends seem to run the same code. Keep the groups that should stay alike. */",
    ...commented(['"parity": {', ...[...parity].flatMap(groupLines), "},"]),
  ];
  return [...(optIns.length > 0 ? gates : []), ...(parity.size > 0 ? groups : [])];
}

export function configWithProposals(lines: readonly string[]): string {
  const body = [`"$schema": "${SCHEMA_PATH}",`, ...lines].map((line) => `  ${line}\n`);
  return `{\n${body.join("")}}\n`;
}

function groupLines([name, { payload, backends, services }]: [string, ProposedGroup]): string[] {
  return [
    `  ${json(name)}: {`,
    `    "payload": ${list(payload)},`,
    '    "backends": {',
    ...Object.entries(backends).map(([backend, { files, service }]) => {
      const picked = service === undefined ? "" : `, "service": ${json(service)}`;
      return `      ${json(backend)}: { "files": ${list(files)}${picked} },`;
    }),
    "    },",
    ...(services === false ? ['    "services": false,'] : []),
    "  },",
  ];
}

function commented(lines: readonly string[]): string[] {
  return lines.map((line) => `// ${line}`);
}

function list(texts: readonly string[]): string {
  return `[${texts.map(json).join(", ")}]`;
}

function json(text: string): string {
  return forTerminal(JSON.stringify(text));
}
