/** A stretch of a text, in UTF-16 units. */
export interface Offsets {
  start: number;
  end: number;
}

export function contains(outer: Offsets, inner: Offsets): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
