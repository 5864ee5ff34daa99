import { at, type Place } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { isHostFact } from "#tools/keys";
import type { Check, Finding, Related } from "../types.js";
import { type GateFault, gateFaultsIn } from "./faults.js";
import type { Closure } from "./never-runs.js";
import type { OtherProcess } from "./wrong-process.js";

type MessageId = "wrongProcess" | "neverRuns" | "shutByCi" | "both" | "hostGate";

const MAY_RUN = "CI may run the test here";

interface Evidence {
  text: string;
  related: Related[];
}

export const findHostGates: Check<Finding<MessageId>> = (registry, file) => {
  const faults = gateFaultsIn(registry, file);
  if (faults.length === 0) return [];
  const isOptIn = nameMatcher(registry.config.gates.optIn.map(({ name }) => name));
  return faults.filter(({ key }) => !isOptIn(key)).map(findingOf);
};

function findingOf(fault: GateFault): Finding<MessageId> {
  const { key, condition, closure, otherProcess } = fault;
  const shut = closure && whyShut(key, closure);
  const elsewhere = otherProcess && whyElsewhere(otherProcess);
  return {
    start: condition.start,
    end: condition.end,
    messageId: messageIdOf(fault),
    data: {
      key,
      ...(shut && { shut: shut.text }),
      ...(elsewhere && { elsewhere: elsewhere.text }),
    },
    key,
    related: [...(elsewhere?.related ?? []), ...(shut?.related ?? [])],
  };
}

function messageIdOf({ key, closure, otherProcess }: GateFault): MessageId {
  if (otherProcess) return closure ? "both" : "wrongProcess";
  if (!closure) return "hostGate";
  return isHostFact(key) ? "shutByCi" : "neverRuns";
}

function whyElsewhere({ read, kind }: OtherProcess): Evidence {
  const how =
    kind === "driven"
      ? "in the server or browser that this test drives"
      : "which this test does not import";
  return evidence(`the product reads it at ${at(read)}, ${how}`, read, "The product reads it here");
}

function whyShut(key: string, closure: Closure): Evidence {
  if (closure.kind !== "ci") {
    const start =
      closure.kind === "noJob" ? "No CI job is seen to run this test, and nothing" : "Nothing";
    return {
      text: `${start} in the repository sets ${key} so as to open this gate`,
      related: [],
    };
  }
  const { supply, job, everywhere } = closure;
  const because = (reason: string, place: Place, label: string): Evidence =>
    evidence(`CI always shuts this gate, since ${reason}`, place, label);
  if (supply.state === "removed") {
    const reason = `Turborepo's strict mode removes ${key}, which ${at(supply.at)} does not list`;
    return because(reason, supply.at, "The task that does not list it");
  }
  if (supply.state !== "set") {
    const reason = everywhere
      ? `no job that may run the test sets ${key} (see ${at(job)})`
      : `${at(job)} does not set ${key} and no other job opens it`;
    return because(reason, job, MAY_RUN);
  }
  if (supply.provider !== undefined) {
    return because(`${supply.provider} sets ${key} in every job (see ${at(job)})`, job, MAY_RUN);
  }
  return because(
    `${at(supply.at)} sets ${key} to a value that skips the test`,
    supply.at,
    "It is set here",
  );
}

function evidence(text: string, { file, start, end, line }: Place, label: string): Evidence {
  return { text, related: [{ file, start, end, line, label }] };
}
