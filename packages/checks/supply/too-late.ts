// Is a key that a bundler writes into the code given to the container, and not to its build?
import { isUse, keysOf } from "#model/keys/keys";
import { familiesOf, mentionOf } from "#model/keys/usage";
import { bundlersOf, isInBrowser, mayRewriteBundle } from "#model/processes/bundles";
import { isCodeOf } from "#model/processes/code";
import { mayFindItself } from "#model/processes/own-environment";
import type { Deployed } from "#model/processes/services";
import type { Registry } from "#model/registry";
import { givenTo } from "#model/services/containers";
import { suppliesOfImage } from "#model/services/services";
import type { KeyPlace } from "#sources/facts";
import { firstOf } from "#support/collections";
import { publicPrefixOf } from "#tools/keys";
import { lacks, type Shortfall } from "./shortfall.js";

export function tooLateFor(registry: Registry, service: Deployed): Shortfall[] {
  const { process, container, image } = service;
  if (!image?.stage) return [];
  const given = [...givenTo(registry, container).places, ...suppliesOfImage(registry, image)];
  return given.flatMap((offer) => {
    const { key } = offer;
    const prefix = publicPrefixOf(key);
    const bundlers = prefix === undefined ? [] : bundlersOf(registry, service, prefix);
    const found = firstOf(bundlers, (bundler): Shortfall | undefined => {
      if (!lacks(bundler, key) || bundlers.some((each) => !lacks(each, key))) return undefined;
      const isInCode = (file: string): boolean => isCodeOf(registry, bundler, file);
      const read = keysOf(registry)
        .everyPlaceOf(key)
        .find(
          (place) =>
            isInlined(place) && isInCode(place.file) && isInBrowser(registry, bundler, place),
        );
      // Code that goes through such keys, or names this one again, may hand it to the browser.
      const isHandedOver =
        familiesOf(registry, key).some(({ file }) => isInCode(file)) ||
        mentionOf(registry, key, isInCode) !== undefined;
      if (!read || isHandedOver || mayFindItself(registry, bundler, key)) return undefined;
      return { kind: "tooLate", process, read, offer, build: bundler.place };
    });
    return found && !mayRewriteBundle(registry, service, key) ? found : [];
  });
}

/** A wrapper computes the name, which a bundler leaves alone. */
function isInlined(place: KeyPlace): boolean {
  return isUse(place) && !place.via.endsWith("()") && place.through === undefined;
}
