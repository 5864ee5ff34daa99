// When two different words are one word, mistyped or shortened.
import { editDistance } from "#support/nearest";

export type WordSlip = "typo" | "plural" | "abbreviation";

/** Short forms that the letters alone do not show. Each list is one word's spellings. */
const SPELLINGS = [
  "DATABASE DB",
  "PASSWORD PASS PASSWD PWD PW",
  "URL URI",
  "KUBERNETES K8S KUBE",
  "POSTGRESQL POSTGRES PG",
  "GITHUB GH",
  "DIRECTORY DIR",
  "NUMBER NUM",
  "MILLISECONDS MILLIS MS",
  "SECONDS SECS SEC",
  "APPLICATION APP",
  "IDENTIFIER ID",
  "HOSTNAME HOST",
  "USERNAME USER",
  "TEMP TMP",
  "WEBSOCKET WS",
].map((line) => line.split(" "));
const SPELLING_OF = new Map(SPELLINGS.flatMap((words) => words.map((word) => [word, words])));

/** Words in their own right, which the start of a longer word or a near spelling does not stand for. */
const WHOLE_WORDS = new Set(
  `API APP AUTH BASE BUILD CACHE CERT CLI CLIENT CLOUD CODE COUNT DATA DEV FILE FROM GIT HOME HOST
   HTTP HTTPS JSON KEY LOCAL LOG LOGIN LOGO MAIL EMAIL MODE MODEL NAME NEW NEXT NODE NPM PNPM NUXT OAUTH OPEN OUT
   PATH PORT POST PRO READ READY REDIS RUN RUNNER SERVER SITE SMTP SQL STAGE STATE STATS STATUS TASK TEST TIME TOKEN USE USER VITE WEB WORK
   WORKER GRPC TRPC FTP SFTP TLS MTLS`.split(/\s+/),
);
/** Pairs that look like a plural and are two things. */
const NOT_PLURALS = /^(?:HTTP|WS|FTP|LDAP|AMQP|SMTP|IMAP|NEW|REDIS|M|J|T|O)$/;

export function wordSlip(a: string, b: string): WordSlip | undefined {
  if (SPELLING_OF.get(a)?.includes(b)) return "abbreviation";
  // A slip leaves one end whole, and most pairs stop here.
  if (!a.startsWith(b.charAt(0)) && !a.endsWith(b.slice(-1))) return undefined;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (isInflection(short, long)) return "plural";
  if (WHOLE_WORDS.has(short) && WHOLE_WORDS.has(long)) return undefined;
  if (isTypo(short, long)) return "typo";
  return isAbbreviation(short, long) ? "abbreviation" : undefined;
}

function isInflection(short: string, long: string): boolean {
  if (short.length < 2 || !long.startsWith(short.charAt(0)) || NOT_PLURALS.test(short))
    return false;
  if (long.startsWith(short) && /^(?:E?S|E?D|ING)$/.test(long.slice(short.length))) return true;
  return long === short.replace(/YS?$/, "IES") && long !== short;
}

function isTypo(short: string, long: string): boolean {
  if (long.length < 3 || long.length - short.length > 2) return false;
  if (long.length === 3) return short.length === 3 && isTransposed(short, long);
  const distance = editDistance(short, long);
  // One letter changed in a short word usually makes another word.
  const isChanged = short.length === long.length && !isTransposed(short, long);
  if (distance === 1) return !isChanged || long.length >= 5;
  // Opposites such as INTERNAL and EXTERNAL differ in their first two letters.
  return distance === 2 && long.length >= 8 && short.startsWith(long.slice(0, 3));
}

function isTransposed(a: string, b: string): boolean {
  const sorted = (word: string): string => word.split("").sort().join("");
  return sorted(a) === sorted(b) && editDistance(a, b) === 1;
}

function isAbbreviation(short: string, long: string): boolean {
  if (short.length < 3 || !long.startsWith(short.charAt(0))) return false;
  if (WHOLE_WORDS.has(short) && !/^(?:AUTH|CERT|DEV)$/.test(short)) return false;
  if (long.startsWith(short)) return true;
  // Otherwise it keeps the first letter and some of the consonants: MSG, CFG.
  return (
    /^[A-Z][B-DF-HJ-NP-TV-Z]+$/.test(short) &&
    new RegExp(`^${short.split("").join(".*")}S?$|^${short.split("").join(".*")}.{0,3}$`).test(long)
  );
}
