import fs from "node:fs";
import path from "node:path";
import { type Blobs, readBlobs } from "#sources/history";
import { foldersAbove } from "#support/paths";
import type { Inventory } from "../copy/inventory.js";
import type { Item } from "../copy/items.js";

/** The same copy, but with these files as git has them. Their contents are kept in `folder`. */
export function withFilesFrom(
  { top, items }: Inventory,
  {
    root,
    files,
    blobs,
    folder,
  }: { root: string; files: readonly string[]; blobs: Blobs; folder: string },
): Inventory {
  const byPath = new Map(items.map((item) => [item.path, item]));
  const ids = files.flatMap((file) => blobs.get(file)?.id ?? []);
  const contents = readBlobs(root, ids, Infinity);
  for (const [index, file] of files.entries()) {
    const [place, blob] = [path.join(root, file), blobs.get(file)];
    const content = contents.get(blob?.id ?? "");
    const above = foldersAbove(place).reverse();
    // To write below a link could be to write in the original.
    if (blob?.isLink || above.some((each) => byPath.get(each)?.kind === "link")) continue;
    const current = byPath.get(place);
    if (current?.kind === "folder" && !blob) continue;
    byPath.delete(place);
    if (typeof content !== "object") continue;
    if (current?.kind === "folder")
      for (const each of byPath.keys()) if (each.startsWith(place + path.sep)) byPath.delete(each);
    for (const each of above)
      if (byPath.get(each)?.kind !== "folder") byPath.set(each, { kind: "folder", path: each });
    const from = path.join(folder, String(index));
    const mode = current?.kind === "file" ? fs.statSync(current.from).mode : undefined;
    fs.writeFileSync(from, content, { mode });
    const item: Item = {
      kind: "file",
      path: place,
      from,
      size: content.length,
      modified: new Date(),
    };
    byPath.set(place, item);
  }
  return { top, items: [...byPath.values()] };
}
