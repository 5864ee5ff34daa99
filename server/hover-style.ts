import { type MarkupContent, MarkupKind } from "vscode-languageserver/node";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";
import type { Client } from "./client.js";

/** How each kind of a repository's text is written. */
export interface HoverStyle {
  name(text: string): string;
  prose(text: string): string;
  link(text: string, uri: string): string;
}

const PLAIN: HoverStyle = { name: forTerminal, prose: forTerminal, link: forTerminal };
const MARKDOWN: HoverStyle = {
  name: asMarkdownCode,
  prose: forMarkdown,
  link: (text, uri) => `[${forMarkdown(text)}](<${uri.replace(/[<>\\\s]/g, encodeURIComponent)}>)`,
};

/** A hover's text, in Markdown if the editor shows that. */
export function hoverContents(
  { capabilities }: Client,
  write: (style: HoverStyle) => string,
): MarkupContent {
  return capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? { kind: MarkupKind.Markdown, value: write(MARKDOWN) }
    : { kind: MarkupKind.PlainText, value: write(PLAIN) };
}
