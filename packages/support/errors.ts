/** A fault in what the user gave us. It is shown as its message alone, with exit status 2. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Why a file could not be used: the system's code, which names no path, or else the message. */
export function causeOf(error: unknown): string {
  return codeOf(error) ?? messageOf(error);
}
