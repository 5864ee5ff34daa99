// Whether a test talks to a server over the network.
import { referenceOf } from "../references.js";
import { isGlobal } from "../scope.js";
import { memberChain, stringOf, unwrap } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

const CLIENT =
  /^(?:axios|got|ky|undici|ofetch|superagent|supertest|pactum|ws|socket\.io-client|graphql-request|(?:node|cross)-fetch|(?:node:)?https?)$/;
const REMOTE_HOST = /^\w+:\/\/(?!localhost|127\.|0\.0\.0\.0|\[::1)[\w-]+\.[a-z]/i;

/** A fixed address on the internet is someone else's server. */
export function sendsRequests(tree: ScriptTree): boolean {
  return [...tree.nodes("CallExpression"), ...tree.nodes("NewExpression")].some(
    ({ callee, arguments: [first] }) => {
      const { root, path } = memberChain(callee);
      if (!first || root.type !== "Identifier" || path.includes("createServer")) return false;
      const isClient =
        /^(?:fetch|WebSocket|EventSource)$/.test(root.name) && isGlobal(tree, root, root.name);
      return (
        (isClient ||
          (tree.memo(importsClient) && CLIENT.test(referenceOf(tree, root)?.from ?? ""))) &&
        !REMOTE_HOST.test(startOf(first))
      );
    },
  );
}

function importsClient(tree: ScriptTree): boolean {
  return tree.nodes("Literal").some(({ value }) => typeof value === "string" && CLIENT.test(value));
}

function startOf(address: Node): string {
  const node = unwrap(address);
  return (node.type === "TemplateLiteral" ? node.quasis[0]?.value.raw : stringOf(node)) ?? "";
}
