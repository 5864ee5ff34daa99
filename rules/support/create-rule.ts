import type { TSESLint } from "@typescript-eslint/utils";
import { docsUrl } from "#support/product";

/** Every rule can say that it could not do its job, since silence would read as a pass. */
export const NOT_CHECKED = "notChecked";

export type Rule<MessageId extends string = string> = TSESLint.RuleModule<
  MessageId | typeof NOT_CHECKED
>;
export type Context<MessageId extends string> = Readonly<TSESLint.RuleContext<MessageId, []>>;

interface Definition<MessageId extends string> {
  name: string;
  meta: TSESLint.RuleMetaData<MessageId> & { docs: { description: string } };
  create: (context: Context<NoInfer<MessageId>>) => TSESLint.RuleListener;
}

export function createRule<MessageId extends string>({
  name,
  meta,
  create,
}: Definition<MessageId>): Rule<MessageId> {
  const messages = {
    ...meta.messages,
    [NOT_CHECKED]: "livegate could not check this file: {{reason}}",
  };
  // Loading `RuleCreator` for this would be a tenth of what the plugin adds to linting one file.
  const docs = { ...meta.docs, url: docsUrl(name) };
  return { meta: { ...meta, docs, messages }, create };
}
