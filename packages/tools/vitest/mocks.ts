import type { MockFunctions, MockKind } from "#languages/javascript/mocks";

const METHODS = Object.entries<MockKind>({
  mock: "hoisted",
  hoisted: "hoisted",
  doMock: "inPlace",
  importActual: "original",
  unmock: "original",
  doUnmock: "original",
});

export const VITEST_MOCKS: MockFunctions = Object.fromEntries(
  ["vi", "vitest"].flatMap((owner) => METHODS.map(([name, kind]) => [`${owner}.${name}`, kind])),
);
