// How code says that it answers with a 4xx status, in any language.
import { STATUS_CODES } from "node:http";

const CODES = Object.keys(STATUS_CODES).filter((code) => code.startsWith("4"));
const NAMES = new Set([...CODES.map((code) => folded(STATUS_CODES[code] ?? "")), "notallowed"]);

export function isClientError(value: unknown): boolean {
  return typeof value === "number" && CODES.includes(String(value));
}

/** `HttpStatus.FORBIDDEN`, `status.HTTP_403_FORBIDDEN`. */
export function isClientErrorConstant(dotted: string): boolean {
  const [name = "", owner = ""] = dotted.split(".").reverse();
  if (/^HTTP_4\d\d/.test(name)) return true;
  return /status|codes?$/i.test(owner) && NAMES.has(folded(name));
}

/** A function that is named after its answer: `notFound`, `HttpResponseForbidden`. */
export function isClientErrorCall(name: string): boolean {
  return NAMES.has(folded(name).replace(/^(?:send|http(?:response)?)|response$/g, ""));
}

/** A property, a keyword or a variable. */
export function holdsStatus(name: string | undefined): boolean {
  return /^(?:http)?status(?:code)?$/.test(folded(name ?? ""));
}

/** Whether a number that is passed to this function is a status. 400 is a common size, too. */
export function takesStatus(name: string, value: unknown, isReturned: boolean): boolean {
  const answers =
    /status|respon|reply|error|abort|fail|^(?:code|writeHead|throw|json|text|html|body|send)$/i;
  return answers.test(name) || (isReturned && value !== 400);
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, "");
}
