import { unlessOutOfReach } from "#support/disk";
import { pathFrom } from "#support/paths";
import { type Blob, blobIdOf, type Blobs, readBlobs } from "./history.js";
import { isNeverListed } from "./list-files.js";
import { type Listing, MAX_FILE_BYTES, type Source, type Stamp } from "./source.js";

/** The files of a commit or of the index. Asking git is slow, so the disk serves where it has the same. */
export class GitSource implements Source {
  readonly #contents = new Map<string, Buffer | number>();
  /** Files that were stamped as unlike the disk's. They are about to be read, so git is asked for all at once. */
  readonly #pending = new Set<string>();

  /** `stampOnDisk` gives the disk's stamp for a file, if that is known to hold the blob. */
  constructor(
    private readonly root: string,
    private readonly disk: Source,
    private readonly blobs: Blobs,
    private readonly stampOnDisk: (file: string, id: string) => string | undefined,
  ) {}

  list(): Listing {
    const files = [...this.blobs.keys()].filter((file) => !isNeverListed(file));
    return { files: files.sort(), unreadable: [] };
  }

  stamp(file: string): Stamp | undefined {
    const blob = this.#blobOf(file);
    if (!blob) return undefined;
    const known = this.stampOnDisk(file, blob.id);
    if (known === undefined) this.#pending.add(file);
    return { version: known ?? blob.id, isLink: blob !== this.blobs.get(file) };
  }

  read(file: string, limit = MAX_FILE_BYTES + 1): Buffer | undefined {
    const blob = this.#blobOf(file);
    if (!blob) return undefined;
    const bytes =
      (this.#contents.has(blob.id) ? undefined : this.#fromDisk(file, blob)) ?? this.#fromGit(blob);
    return typeof bytes === "number" ? Buffer.alloc(limit) : bytes?.subarray(0, limit);
  }

  /** A link stands for the file that it leads to. */
  #blobOf(file: string): Blob | undefined {
    const blob = this.blobs.get(file);
    if (!blob?.isLink) return blob;
    const target = this.blobs.get(pathFrom(file, String(this.#fromGit(blob))));
    return target?.isLink ? undefined : target;
  }

  /** A checkout on Windows has other line ends, which change no finding. */
  #fromDisk(file: string, { id }: Blob): Buffer | undefined {
    const bytes =
      this.disk.stamp(file) && unlessOutOfReach(() => this.disk.read(file, MAX_FILE_BYTES));
    const asCommitted = (own: Buffer): string => own.toString().replaceAll("\r\n", "\n");
    return bytes && (blobIdOf(bytes) === id || blobIdOf(asCommitted(bytes)) === id)
      ? bytes
      : undefined;
  }

  #fromGit({ id }: Blob): Buffer | number | undefined {
    if (!this.#contents.has(id)) {
      const others = [...this.#pending].flatMap((file) => {
        const blob = this.blobs.get(file);
        return blob && !this.#fromDisk(file, blob) ? blob.id : [];
      });
      this.#pending.clear();
      for (const [each, content] of readBlobs(this.root, [id, ...others], MAX_FILE_BYTES))
        this.#contents.set(each, content);
    }
    return this.#contents.get(id);
  }
}
