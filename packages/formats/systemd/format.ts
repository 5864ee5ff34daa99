import { isVariableName } from "#sources/key-names";
import { type Collector, defineFormat } from "../collector.js";
import { commandAt } from "../deployment/commands.js";
import type { Receiver } from "../deployment/types.js";
import type { Excerpt } from "../excerpt.js";
import { parseUnit, unitWordsOf } from "./parse.js";

const UNIT = /(?:^|\/)([^/]+)\.service(?:\.(?:in|j2|erb|tpl|tmpl|template|example|sample))?$/;
const DROP_IN = /(?:^|\/)(?:([^/]+)\.)?service\.d\/[^/]+\.conf(?:\.\w+)?$/;

export const systemd = defineFormat({
  name: "systemd",
  // D-Bus and Avahi have `.service` files too.
  claims: (file, text) =>
    file.includes("service") &&
    (UNIT.test(file) || DROP_IN.test(file)) &&
    /^\s*\[(?:Unit|Service)\]/m.test(text),
  resembles: (file) => UNIT.test(file) || DROP_IN.test(file),
  collect(out, file) {
    const dropIn = DROP_IN.exec(file);
    const unit = (dropIn ?? UNIT.exec(file))?.[1] ?? "";
    // `web@.service` and `web@1.service` are both the service `web`.
    const name = unit.replace(/@.*/, "");
    const service = {
      name,
      ...out.lines.span(0, out.lines.textOf(1).length),
      aliases: [...new Set([unit, `${unit}.service`])].filter((alias) => alias !== name),
      receivers: [receiverOf(out)],
      ...(dropIn && { patch: true as const }),
    };
    const format = dropIn ? "systemd-drop-in" : "systemd";
    out.deployment = { ...out.deployment, format, services: [service] };
    out.markOwnKeysLocal();
  },
});

function receiverOf(out: Collector): Receiver {
  const receiver: Receiver = { supplies: [], references: [] };
  const resets: NonNullable<Receiver["resets"]> = {};
  const lists = {
    Environment: [] as Excerpt[],
    PassEnvironment: [] as Excerpt[],
    UnsetEnvironment: [] as Excerpt[],
  };
  for (const { section, name, value, range } of parseUnit(out.source)) {
    if (name === "ConditionEnvironment") out.mentionWordsIn(value.value);
    if (section !== "Service") continue;
    if (name === "Environment" || name === "PassEnvironment" || name === "UnsetEnvironment") {
      // An empty assignment discards all before it.
      if (value.value === "") lists[name] = [];
      else lists[name] = lists[name].concat(unitWordsOf(value));
      if (value.value === "" && name === "Environment") resets.supplies = true;
    } else if (name === "EnvironmentFile") {
      if (value.value === "") [receiver.references, resets.references] = [[], true];
      else {
        const at = out.lines.span(...range);
        receiver.references.push({ kind: "file", path: value.value.replace(/^-/, ""), at });
      }
    } else if (name === "WorkingDirectory") {
      receiver.workdir = value.value.replace(/^-|(?<=.)\/$/g, "");
    } else if (name.startsWith("Exec")) {
      const script = value.blank(/^[-@:+!|]+/g).rewrite(/\$\$/g, () => "$");
      const command = commandAt(out, "systemd", range, script);
      if (name === "ExecStart") receiver.command = command;
    }
  }
  const assigned = lists.Environment.filter(({ value }) => value.includes("="));
  for (const word of [...assigned, ...lists.PassEnvironment]) {
    const [key = ""] = word.value.split("=", 1);
    const passedOn = key === word.value;
    const value = passedOn ? undefined : word.slice(key.length + 1);
    if (isVariableName(key))
      receiver.supplies.push(out.supply(key, word, 0, { group: receiver, passedOn, value }));
  }
  const keys = lists.UnsetEnvironment.map(({ value }) => value).filter(isVariableName);
  if (keys.length > 0) resets.keys = keys;
  return Object.keys(resets).length > 0 ? { ...receiver, resets } : receiver;
}
