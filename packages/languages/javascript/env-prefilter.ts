// Whether a script may touch the environment, from its text alone. Every script is searched, and
// the engine finds one literal ten times as fast as any of many, so the search is for `env` itself.

/** What ends with `env`, and what follows it. */
const AROUND_ENV: [RegExp, RegExp][] = [
  [/(?:process|meta|Bun|Deno|Netlify)\b[^\n;=]{0,40}\.\s*env/, /\b/],
  [/process\s*[,[]\s*["']env/, /["']/],
  [/\benv/, /\b[^{}]{0,200}\}\s*(?:=\s*(?:process|import\.meta|Bun|Deno)\b|from\s*["']bun["'])/],
  [/["'](?:std-|\$|astro:)env/, /(?:\/[\w/]+)?["']/],
  [/\b(?:Process|ImportMeta|interface |stub|mocked|load|create|clean)Env/, /\b/],
  [/[)\s]\.env|yargs\.env/, /\(\s*(?:["']|\))/],
  [/\bEnv/, /\.(?:create|rules)\(/],
  [/\benv/, /(?:safe|Schema)\b/],
  [/@(?:From)?Env/, /(?:Var)?\(/],
  [/\bclass \w*Env/, /(?:ironment)?(?![a-z])/],
  [
    /\benv/,
    /(?:ironment(?:Variables)?)?["']?\s*:\s*(?:["'][A-Z]|\{\s*(?:\/[/*]|\.\.\.|\[|["']?[A-Z][A-Z\d_]+\b))/,
  ],
  [/env|Env|ENV/, /(?!elope)\w*\s*=\s*\w+\s*\.\w*[oO]bject\(\s*\{/],
];
const ENV_ACCESS = new RegExp(
  `(?:nv|NV)(?:${AROUND_ENV.map(([before, after]) => `(?=${after.source})(?<=${before.source})`).join("|")})`,
);
const ENV_MODULE =
  /(?:process|:workers|convict|nconf)["'](?<=(?:from|\()\s*["'](?:node:|cloudflare:)?[a-z]+.)/;
const OTHER_ACCESS = /\b(?:exportVariable|ConfigModule)\b/;

/** `{ env }` or `env: childEnv`, which matters only beside a key-shaped property. */
const ENV_OPTION = /env(?<=[{,]\s*env)\s*(?:[,}]|:\s*(?:await\s+)?(?=(.[^\n,;]{0,80})))/g;
/** A literal, or something's property: neither leads to an object that is written here. */
const NOT_AN_OBJECT = /^(?:["'`\d]|\w+(?:\.\w+)+[\s)}]*$)/;
const KEY_PROPERTY =
  /(?:[{,]\s*["']?[A-Z][A-Z\d]*_[A-Z\d_]+["']?|\[[A-Z][\w.]*\])\s*:|\.[A-Z]+_[A-Z\d_]+\s*=[^=]/;

export function mayTouchEnvironment(text: string): boolean {
  return (
    ENV_ACCESS.test(text) ||
    ENV_MODULE.test(text) ||
    OTHER_ACCESS.test(text) ||
    (hasEnvOption(text) && KEY_PROPERTY.test(text))
  );
}

function hasEnvOption(text: string): boolean {
  const values = new Set(Array.from(text.matchAll(ENV_OPTION), ([, value = "env"]) => value));
  return [...values].some((value) => {
    const name = /^\w+(?=[\s)}]*$)/.exec(value)?.[0];
    return name === undefined ? !NOT_AN_OBJECT.test(value) : mayBeMadeHere(text, name);
  });
}

function mayBeMadeHere(text: string, name: string): boolean {
  const fromElsewhere = String.raw`\s*(?:await\s+)?(?!Object\.)[\w$]+(?:\??\.#?[\w$]+)+[(;]`;
  return new RegExp(String.raw`(?:const|let|var) ${name}\b[^=;]*=(?!${fromElsewhere})`).test(text);
}
