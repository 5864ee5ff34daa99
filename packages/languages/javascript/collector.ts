import type { KeyRole, KeySite, Span } from "#sources/facts";
import { isVariableName } from "#sources/key-names";
import type { Access, KeyUse, UnseenRead, Wrapper } from "../facts/script.js";
import { keyValuesOf } from "./key-values.js";
import { declaredPath } from "./references.js";
import { keyName, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";
import { isCopied, isProxyTrap } from "./unseen.js";

/** Gathers the keys of one script as the readers of each kind of access come upon them. */
export class KeyCollector {
  readonly sites: KeySite[] = [];
  readonly uses: KeyUse[] = [];
  readonly wrappers: Wrapper[] = [];
  readonly families = new Set<string>();
  readonly unseenReads: UnseenRead[] = [];
  setsAnyKey = false;
  readonly #roles = new Map<number, KeyRole[]>();
  readonly #values = new Set<Node>();

  constructor(readonly tree: ScriptTree) {}

  /** Records a key that is written out, as a name or a string. */
  addName(node: Node, key: string, access: Access): void {
    const roles = this.#roles.get(node.start) ?? [];
    if (!isVariableName(key) || roles.includes(access.role)) return;
    this.#roles.set(node.start, [...roles, access.role]);
    this.sites.push({ key, ...nameSpan(this.tree, node), ...access });
  }

  /** Records whatever an expression in a key's place turns out to be. */
  addExpression(node: Node, access: Access): void {
    const { tree } = this;
    const role = access.role === "set" ? "set" : "read";
    for (const value of keyValuesOf(tree, node)) {
      const owner = value.kind === "parameter" ? value.owner : undefined;
      const name = owner && !isProxyTrap(tree, owner) && declaredPath(tree, owner)?.join(".");
      if (value.kind === "literal") this.addName(value.node, value.key, access);
      else if (value.kind === "reference") {
        this.uses.push({ reference: value.reference, ...tree.span(value.node), ...access });
      } else if (value.kind === "parameter" && name) {
        const throws = access.thrownBy?.includes(name) === true;
        this.wrappers.push({ name, slot: value.slot, reaches: role, ...(throws && { throws }) });
        this.setsAnyKey ||= role === "set";
      } else if (role === "set") this.setsAnyKey ||= !access.deletes;
      else if (value.kind === "family") this.families.add(value.pattern);
      else if (!isCopied(tree, node)) {
        this.addUnseenRead(node, owner && isProxyTrap(tree, owner) ? "proxy" : "computed");
      }
    }
  }

  addUnseenRead(node: Node, how: UnseenRead["how"], from?: string): void {
    this.unseenReads.push({ ...this.tree.span(node), how, ...(from && { from }) });
  }

  addProperty(property: { key: Node; computed: boolean }, access: Access): void {
    if (property.computed) this.addExpression(property.key, access);
    else this.addName(property.key, keyName(property) ?? "", access);
  }

  /** Notes that an expression is a variable's value, so that no fact is made of its text. */
  addValue(expression: Node | null | undefined): void {
    const pending = expression ? [expression] : [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const node = unwrap(next);
      this.#values.add(node);
      if (node.type === "ConditionalExpression") pending.push(node.consequent, node.alternate);
      else if ("left" in node && "right" in node) pending.push(node.left, node.right);
      else if (node.type === "CallExpression") pending.push(...node.arguments);
    }
  }

  /** Notes that a name is a key's, whose place is recorded elsewhere. */
  take(node: Node): void {
    if (!this.#roles.has(node.start)) this.#roles.set(node.start, []);
  }

  isValue(node: Node): boolean {
    return this.#values.has(node);
  }

  isSite(node: Node): boolean {
    return this.#roles.has(node.start);
  }
}

/** The span of a name, inside its quotes if it has any. */
export function nameSpan(tree: ScriptTree, node: Node): Span {
  const quote = Number(node.type === "Literal" || node.type === "TemplateLiteral");
  return tree.lines.span(node.start + quote, node.end - quote);
}
