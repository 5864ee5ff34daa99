import { expect, test } from "vitest";
import { findParityGaps } from "#checks/parity/gaps";
import { findingsOf } from "../support/registry.js";

const service = (name: string, entry: string, keys: string) =>
  `  ${name}:\n    build: ..\n    command: node src/${entry}.js\n    environment: [${keys}]\n`;
const sidecar = (keys: string) => `  cache:\n    image: redis:7\n    environment: [${keys}]\n`;
const WEB = service("web", "web", "SHOP_URL");
const WORKER = service("worker", "worker", "QUEUE_URL");

function gaps(a: string, b: string, group = {}) {
  const backends = { a: { files: ["a"] }, b: { files: ["b"] } };
  return findingsOf(findParityGaps, {
    "livegate.config.jsonc": JSON.stringify({
      parity: { shop: { payload: ["src"], backends, ...group } },
    }),
    Dockerfile: "FROM node:22\nCOPY . .\n",
    "src/web.js": "use(process.env.SHOP_URL, process.env.LOG_STYLE);",
    "src/worker.js": "use(process.env.QUEUE_URL, process.env.LOG_STYLE);",
    "a/compose.yaml": `services:\n${a}`,
    "b/compose.yaml": `services:\n${b}`,
  }).map(({ data }) => `${data.lacking} lacks ${data.name}`);
}

test("a key on the wrong service is a gap", () => {
  const swapped = service("web", "web", "SHOP_URL, QUEUE_URL") + service("worker", "worker", "");
  expect(gaps(WEB + WORKER, swapped)).toEqual(["b lacks QUEUE_URL"]);
});

test("so is one that only some of the services that read it get", () => {
  const web = service("web", "web", "SHOP_URL, LOG_STYLE");
  const worker = service("worker", "worker", "QUEUE_URL, LOG_STYLE");
  expect(gaps(web + worker, web + WORKER)).toEqual(["b lacks LOG_STYLE"]);
});

test("a key that a service's code never reads is no gap", () => {
  expect(gaps(WEB + WORKER, service("web", "web", "SHOP_URL, QUEUE_URL") + WORKER)).toEqual([]);
  expect(gaps(WEB + WORKER, WEB, { services: false })).toEqual([]);
});

test("another maker's service neither supplies a key nor lacks one", () => {
  expect(gaps(WEB + sidecar("LOG_STYLE"), WEB + sidecar(""))).toEqual([]);
  expect(gaps(WEB + sidecar(""), service("web", "web", "") + sidecar("SHOP_URL"))).toEqual([
    "b lacks SHOP_URL",
  ]);
});

test("services that run the same code are one, whatever their names", () => {
  expect(gaps(WEB + WORKER, service("app", "web", "SHOP_URL") + WORKER)).toEqual([]);
});

test("others are, if the group says so", () => {
  const [a, b] = [WEB + sidecar(""), WEB + sidecar("").replace("cache", "redis")];
  expect(gaps(a, b)).toEqual(["b lacks cache", "a lacks redis"]);
  expect(gaps(a, b, { aliases: [["cache", "redis"]] })).toEqual([]);
});
