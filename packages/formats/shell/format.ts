import { defineFormat } from "../collector.js";
import { Unreadable } from "../unreadable.js";
import { collectShell } from "./collect.js";

const NAME =
  /\.(?:(?:ba|k|z)?sh|bats)(?:\.(?:in|j2|tpl|tmpl|template|example|sample))?$|(?:^|\/)\.(?:envrc(?:\.\w+)?|profile|bashrc|bash_profile|zshrc|zshenv)$|(?:^|\/)\.husky\/[a-z-]+$/;
const SHEBANG = /^#![^\n]{0,100}?[/\s](?:ba|da|a|k|z)?sh(?:\s|$)/;
/** Other dialects and templates: what does not parse as Bash need not be wrong. */
const NOT_QUITE_BASH = /^#![^\n]*(?:[kz]sh|bats)|(?<!\$)\{\{|\{%|<%|%\{/;

export const shellScript = defineFormat({
  name: "shell",
  claims: (file, text) => (text.startsWith("#!") && SHEBANG.test(text)) || NAME.test(file),
  collect(out, file) {
    const { errorAt } = collectShell(out, out.source);
    out.markOwnKeysLocal();
    const isBash =
      /\.(?:ba)?sh$|(?:^|\/)[^./]+$/.test(file) && !NOT_QUITE_BASH.test(out.source.value);
    if (errorAt !== undefined && isBash) {
      throw new Unreadable(`invalid shell syntax at line ${out.lines.lineAt(errorAt)}`);
    }
  },
});
