import { ciProcesses } from "#model/processes/processes";
import { stepOf } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { at, type Place } from "#sources/facts";
import { listOfSome } from "#support/wording";
import { isHostFact } from "#tools/keys";
import type { Check, Finding, Related } from "../types.js";
import type { Dormancy } from "./dormant.js";
import { type GateFault, gateFaultsIn } from "./faults.js";
import type { Mishap } from "./meant-to-open.js";
import { isOptIn } from "./opt-in.js";

type MessageId =
  | Mishap["kind"]
  | "hollow"
  | "wrongProcess"
  | "neverSet"
  | "shutByValue"
  | "shutByCi"
  | "noJob"
  | "hostGate";

/** A message, the places that it names, and what else fills it in. */
type Evidence = [
  MessageId,
  places: Partial<Record<keyof typeof LABELS, Place>>,
  more?: Record<string, string>,
];

const LABELS = {
  given: "The key is set here",
  list: "The key is not listed here",
  read: "The product reads the key here",
  step: "CI runs the test here",
};

export const findHostGates: Check<Finding<MessageId>> = (registry, file) => {
  const reported = new Set<string>();
  return gateFaultsIn(registry, file).flatMap((fault) => {
    // Gates that fail on the same keys have one cause.
    if (
      fault.keys.some((key) => isOptIn(registry, key)) ||
      fault.keys.every((key) => reported.has(key))
    )
      return [];
    for (const key of fault.keys) reported.add(key);
    return findingOf(registry, fault);
  });
};

function findingOf(registry: Registry, fault: GateFault): Finding<MessageId> {
  const keys = [
    ...new Set([...fault.keys, ...[...fault.gate.keys.keys()].filter((key) => !isHostFact(key))]),
  ];
  const [key = ""] = keys;
  const { start = 0, end = 0 } = fault.gate.keys.get(key) ?? {};
  const [messageId, named, more] = evidenceOf(registry, fault);
  const places = Object.entries(named) as [keyof typeof LABELS, Place][];
  return {
    start,
    end,
    messageId,
    key,
    keys,
    data: {
      key,
      keys: listOfSome(keys),
      ...Object.fromEntries(places.map(([name, place]) => [name, at(place)])),
      ...more,
    },
    related: places.map(([name, { file, start, end, line }]): Related => ({
      file,
      start,
      end,
      line,
      label: LABELS[name],
    })),
  };
}

function evidenceOf(registry: Registry, fault: GateFault): Evidence {
  const step = (run: Process): Place => stepOf(run).place;
  switch (fault.kind) {
    case "meantToOpen": {
      const { mishap } = fault;
      const places = { given: mishap.given, step: step(fault.run) };
      if (mishap.kind === "removed")
        return [mishap.kind, { ...places, list: mishap.list }, { tool: mishap.by }];
      return [mishap.kind, places, mishap.kind === "otherName" ? { name: mishap.name } : {}];
    }
    case "hollow":
      return ["hollow", { step: step(fault.run) }];
    case "wrongProcess": {
      const { read, service } = fault.instance;
      return [
        "wrongProcess",
        { read },
        { instance: service ? `${service.name} (${at(service.place)})` : "the server" },
      ];
    }
    case "dormant": {
      const [messageId, places, more] = dormancyEvidence(registry, fault.dormancy);
      const { read } = fault.instance ?? {};
      if (!read) return [messageId, places, { ...more, also: "" }];
      const also = ` The server reads ${read.key} at ${at(read)}, so better ask it with defineGate.`;
      return [messageId, { ...places, read }, { ...more, also }];
    }
    case "any":
      return ["hostGate", {}];
  }
}

function dormancyEvidence(registry: Registry, { keys: [key = ""], runs }: Dormancy): Evidence {
  const shut = runs.find(({ blame }) => blame.has(key));
  const supply = shut?.blame.get(key);
  if (!shut)
    return [
      "noJob",
      {},
      { ci: ciProcesses(registry).length > 0 ? "no CI job is seen to run it, and " : "" },
    ];
  const step = stepOf(shut.run).place;
  if (supply?.state !== "set") return ["neverSet", { step }];
  return supply.provider === undefined
    ? ["shutByValue", { given: supply.place }]
    : ["shutByCi", { step }, { provider: supply.provider }];
}
