// What lint cannot see in one file.
import fs from "node:fs";
import path from "node:path";
import { parseSync } from "oxc-parser";
import { expect, test } from "vitest";

const modules = new Map(
  ["packages", "rules", "server"]
    .flatMap((top) => fs.readdirSync(top, { recursive: true }).map((file) => path.join(top, file)))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [file, parseSync(file, fs.readFileSync(file, "utf8")).module]),
);

function importsOf(file) {
  const { staticImports, staticExports } = modules.get(file);
  const requests = [...staticImports, ...staticExports.flatMap(({ entries }) => entries)];
  return requests
    .map(({ moduleRequest }) => moduleRequest?.value ?? "")
    .flatMap((name) =>
      name.startsWith("#")
        ? [`${name.slice(1)}.ts`, `packages/${name.slice(1)}.ts`]
        : path.join(path.dirname(file), name.replace(/\.js$/, ".ts")),
    )
    .map(path.normalize)
    .filter((other) => modules.has(other));
}

test("no files import each other in a circle", () => {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push(trail.slice(trail.indexOf(file)).join(" > "));
    else if (!done.has(file))
      for (const other of new Set(importsOf(file))) visit(other, [...trail, file]);
    done.add(file);
  };
  for (const file of modules.keys()) visit(file, []);
  expect(importsOf(path.normalize("packages/checks/all.ts"))).not.toEqual([]);
  expect(circles).toEqual([]);
});

test("no name is exported by two files", () => {
  const homes = new Map();
  for (const [file, { staticExports }] of modules) {
    for (const { exportName, localName, moduleRequest } of staticExports.flatMap(
      ({ entries }) => entries,
    )) {
      if (exportName.kind !== "Name" || moduleRequest || localName.name !== exportName.name)
        continue;
      homes.set(exportName.name, new Set(homes.get(exportName.name)).add(file));
    }
  }
  expect(homes.size).toBeGreaterThan(100);
  const twice = [...homes].filter(([, files]) => files.size > 1);
  expect(twice.map(([name, files]) => `${name}: ${[...files].join(", ")}`)).toEqual([]);
});
