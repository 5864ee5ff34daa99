// Which backends give a key to the code that reads it.
import { entryScriptsOf, isCodeOf, runs } from "#model/processes/code";
import type { Registry } from "#model/registry";
import type { Provision } from "./backend.js";
import { type Cell, differ, type Row, type Site } from "./rows.js";

type Member = Provision["workloads"][number];

/** One service, in each backend that has it. */
export type Counterparts = readonly Member[];

export class KeyCells {
  readonly #registry: Registry;
  readonly #provisions: readonly Provision[];
  readonly #services: readonly Counterparts[];
  /** Some service is seen to run the payload, so the model can say which do not. */
  readonly #isPlaced: boolean;

  constructor(
    registry: Registry,
    provisions: readonly Provision[],
    services: readonly Counterparts[],
    readers: readonly string[],
  ) {
    this.#registry = registry;
    this.#provisions = provisions;
    const isPicked = ({ backend, service }: Member): boolean =>
      provisions.some(
        ({ name, picked }) =>
          name === backend && [service.name, ...service.aliases].includes(picked ?? ""),
      );
    // Picking a service says that it is the others' counterpart.
    const picksOne = provisions.some(({ picked }) => picked !== undefined);
    const isCompared = (member: Member): boolean =>
      isPicked(member) ||
      provisions.some(({ name, picked }) => name === member.backend && picked === undefined);
    this.#services = picksOne
      ? services
          .flat()
          .filter(isCompared)
          .map((member) => [member])
      : services;
    this.#isPlaced = this.#services.some((members) => this.#mayRun(members, readers));
  }

  /** The first service that has the key in only some backends. With none, the backends as a whole. */
  of(key: string, readers: readonly string[]): Pick<Row, "cells" | "service"> {
    const reading = this.#services.filter(
      (members) => !this.#isPlaced || this.#mayRun(members, readers),
    );
    const whole = this.#cellsOf(key, reading.flat());
    if (differ(whole)) return { cells: whole };
    const compared = reading
      .filter(({ length }) => length > 1)
      .map((members) => {
        const isIn = ({ backend }: Cell): boolean =>
          members.some((each) => each.backend === backend);
        return { members, cells: this.#cellsOf(key, members).filter(isIn) };
      });
    // Where the code is not followed, a service that has the key everywhere may be its only reader.
    const isSettled = compared.some(({ cells }) => cells.every(({ place }) => place));
    const gap = compared.find(
      ({ members, cells }) => differ(cells) && (!isSettled || this.#isSeenToRun(members, readers)),
    );
    const cells = whole.map(
      (cell) => gap?.cells.find(({ backend }) => backend === cell.backend) ?? cell,
    );
    return { cells, service: gap?.members[0]?.service.name };
  }

  #isSeenToRun(members: Counterparts, files: readonly string[]): boolean {
    const registry = this.#registry;
    return members
      .flatMap(({ processes }) => processes)
      .filter((process) => entryScriptsOf(registry, process).length > 0)
      .some((process) => files.some((file) => isCodeOf(registry, process, file)));
  }

  #cellsOf(key: string, members: readonly Member[]): Cell[] {
    const provisions = this.#provisions;
    // A backend whose image is unknown may well run the same one as the others.
    const imagesCount =
      provisions.every(({ ofImages }) => ofImages) || provisions.some(({ keys }) => keys.has(key));
    return provisions.map((provision) => {
      const own = members.filter(({ backend }) => backend === provision.name);
      const isWhole = provision.picked !== undefined || provision.workloads.length === 0;
      // Where a backend runs other code of ours, and none that reads the key, it has no use for it.
      const isUnread =
        own.length === 0 &&
        this.#isPlaced &&
        provision.workloads.some(({ processes }) => processes.length > 0);
      const givers = isWhole ? [provision] : own;
      const find = (maps: readonly (ReadonlyMap<string, Site> | undefined)[]): Site | undefined =>
        maps.find((map) => map?.has(key))?.get(key);
      const place = isUnread
        ? undefined
        : (find([...givers.map(({ keys }) => keys), provision.common]) ??
          (imagesCount ? find(givers.map(({ ofImages }) => ofImages)) : undefined));
      return {
        backend: provision.name,
        place,
        lacks: !place && !isUnread && provision.faults.length === 0,
        isUnread,
      };
    });
  }

  /** Only scripts are followed. Any service of ours may run a file in another language. */
  #mayRun(members: Counterparts, files: readonly string[]): boolean {
    const registry = this.#registry;
    return members.some(({ processes }) =>
      processes.some((process) =>
        files.some(
          (file) =>
            !registry.hasMark(file, "script") ||
            process.code?.kind === "foreign" ||
            runs(registry, process, file) !== undefined,
        ),
      ),
    );
  }
}
