/** Why a file cannot be read. The message may give a line's number, but never its text. */
export class Unreadable extends Error {
  override name = "Unreadable";
}

/** What `read` gives, or nothing if it finds its text unreadable. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
