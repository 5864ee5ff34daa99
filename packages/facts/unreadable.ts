/** Why a file cannot be read. The message may give a line's number, but never its text. */
export class Unreadable extends Error {
  override name = "Unreadable";
}
