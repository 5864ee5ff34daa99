import type { MockFunctions } from "#languages/javascript/mocks";

export const JEST_MOCKS: MockFunctions = {
  "jest.mock": "hoisted",
  "jest.doMock": "inPlace",
  "jest.setMock": "inPlace",
  "jest.unstable_mockModule": "inPlace",
  "jest.requireActual": "original",
  "jest.unmock": "original",
  "jest.dontMock": "original",
};
