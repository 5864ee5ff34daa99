import { tokensIn } from "#model/searches";
import { groupBy } from "#support/collections";
import { listOf } from "#support/wording";
import type { Check, Finding } from "../types.js";
import { ownersOf } from "./files.js";

export const findUnboundPlaceholders: Check<Finding<"unbound">> = (registry, file) => {
  const tokens = (registry.memo(ownersOf).get(file) ?? []).flatMap(({ group, backend }) =>
    group.placeholders === undefined
      ? []
      : tokensIn(registry, file, group.placeholders).map((token) => ({ ...token, backend })),
  );
  return [...groupBy(tokens, ({ start }) => start).values()].flatMap((alike) =>
    alike.slice(0, 1).map(({ start, end, shown }) => ({
      start,
      end,
      messageId: "unbound" as const,
      data: {
        placeholder: shown,
        backends: listOf(new Set(alike.map(({ backend }) => backend.name))),
      },
    })),
  );
};
