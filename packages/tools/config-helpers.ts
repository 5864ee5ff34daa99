// The functions and lists that installed packages offer to test runners' configurations.
import {
  type ConfigValue,
  forEachOption,
  isAbsent,
  itemsIn,
  listValue,
  NOT_KNOWN,
  overlaid,
  tableValue,
} from "#languages/facts/config-values";

export const VITEST_INCLUDE = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
export const VITEST_EXCLUDE = ["**/node_modules/**", "**/.git/**"];

const LISTS: [RegExp, string[]][] = [
  [/^(?:vitest\/config|vite-plus)#(?:configDefaults\.include|defaultInclude)$/, VITEST_INCLUDE],
  [/^(?:vitest\/config|vite-plus)#(?:configDefaults\.exclude|defaultExclude)$/, VITEST_EXCLUDE],
  [/^jest-config#defaults\.testPathIgnorePatterns$/, ["/node_modules/"]],
];

/** What calling `package#name` gives, as far as the choice of test files goes. */
export function configHelper(name: string, args: readonly ConfigValue[]): ConfigValue {
  const [first = NOT_KNOWN] = args;
  if (/#mergeConfig$/.test(name)) return args.slice(0, 2).reduce(mergedAsVite, tableValue());
  // Playwright's takes several, and the later win.
  if (/#(?:define\w*(?:Config|Project|Workspace)|getViteConfig)$/.test(name))
    return /playwright/.test(name) ? args.reduce((a, b) => overlaid(a, b), first) : first;
  if (/^next\/jest(?:\.js)?#$/.test(name))
    return {
      kind: "function",
      call: ([own = tableValue()]) =>
        own.kind === "function" ? own : { kind: "function", call: () => own },
    };
  if (/^(?:ts-jest|jest-preset-angular\/presets)#create\w+Preset$/.test(name)) return tableValue();
  if (/^@nx\/playwright\/preset#nxE2EPreset$/.test(name)) return args[1] ?? tableValue();
  return NOT_KNOWN;
}

/** The same value, with a list that a package exports spelt out. */
export function withKnownList(value: ConfigValue): ConfigValue {
  if (value.kind !== "installed") return value;
  const list = LISTS.find(([name]) => name.test(value.name))?.[1];
  return list ? listValue(list) : NOT_KNOWN;
}

/** Tables are merged all the way down, and lists joined. */
export function mergedAsVite(base: ConfigValue, over: ConfigValue): ConfigValue {
  return overlaid(base, over, (earlier, later) =>
    forEachOption(later, (option) => {
      if (isAbsent(earlier)) return option;
      if (isAbsent(option)) return earlier;
      if (option.kind === "table") return mergedAsVite(earlier, option);
      return option.kind === "list" ? listValue([earlier, option].flatMap(itemsIn)) : option;
    }),
  );
}
