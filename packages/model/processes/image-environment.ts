// What a container, or a command of its build, finds in its environment.
import type { Stage } from "#formats/deployment/types";
import type { KeyPlace, Place } from "#sources/facts";
import {
  CLOSED,
  envFile,
  type Environment,
  isGiven,
  opened,
  type Setting,
  withSettings,
} from "#tools/environment";
import { isHostFact, namesCiService } from "#tools/keys";
import type { Registry } from "../registry.js";
import { type Container, givenTo } from "../services/containers.js";
import { suppliesIn } from "../services/env-files.js";
import type { Image } from "../services/stages.js";
import { givenBy } from "./entries.js";
import { codeOfImage } from "./images.js";

/** An official image names its version, and Kubernetes each service of the namespace. */
const OF_RUNTIME =
  /^(?:PATH|HOME|HOSTNAME|[A-Z]+_VERSION|KUBERNETES_\w+|\w+_SERVICE_(?:HOST|PORT))$/;

/** `peers` are the same service in files that may be used together with its own. */
export function containerEnvironment(
  registry: Registry,
  container: Container,
  image: Image | undefined,
  peers: readonly Container[] = [],
): Environment {
  const { place, definition } = container;
  const { places, blind } = givenTo(registry, container);
  let base = provided(place);
  if (image?.stage) base = stageEnvironment(registry, image, image.stage);
  else if (image ?? container.image) base = ofImage("its image may set keys", place);
  else if (definition.format === "kubernetes") base = opened(base, "its image is not known", place);
  for (const peer of peers) {
    const other = givenTo(registry, peer);
    const reason = `${peer.place.file} may add it, if the two files are used together`;
    base = opened(
      base,
      reason,
      peer.place,
      (key) => !!other.blind || other.places.some((each) => each.key === key),
    );
  }
  if (blind) base = opened(base, blind.reason, blind);
  // A Kustomization can change a value in ways that are not followed.
  return withPlaces(registry, base, places, container.scope === undefined);
}

/** A container has a stage's `ENV`. A command of the build, at `offset`, has its `ARG` too. */
export function stageEnvironment(
  registry: Registry,
  image: Image,
  stage: Stage,
  offset?: number,
): Environment {
  const { file } = image;
  const place = { file, start: stage.start, end: stage.end, line: stage.line };
  const isKnown =
    stage.image === "scratch" || codeOfImage(registry, stage.image).kind === "foreign";
  const base = isKnown ? provided(place) : ofImage("its base image may set keys", place);
  const args = stage.args
    .filter(({ start }) => start < (offset ?? 0))
    .flatMap(({ key, hasDefault, ...span }): Setting | [] => {
      const declared = { file, ...span };
      const given = image.args?.findLast((each) => each.key === key) ?? (hasDefault && declared);
      if (given) return { key, supply: { state: "set", place: given } };
      const reason = "whoever builds the image may pass this argument";
      return image.args
        ? []
        : { key, supply: { state: "unknown", reason, place: declared, isNamed: true } };
    });
  // To a command of the build, a copy of an argument that is not passed is as good as unset.
  const isEmpty = ({ key, start }: KeyPlace): boolean =>
    Number.isFinite(offset) &&
    stage.ofArgs.includes(start) &&
    stage.args.some((each) => each.key === key) &&
    !args.some((each) => each.key === key);
  const places = stage.supplies
    .filter((start) => start < (offset ?? Infinity))
    .flatMap((start) => suppliesIn(registry, file).get(start) ?? [])
    .filter((each) => !isEmpty(each));
  return withPlaces(registry, withSettings(base, args), places, true);
}

function ofImage(reason: string, place: Place): Environment {
  const unknown = { state: "unknown", reason, place, isOfImage: true } as const;
  return (key) => [unknown, ...provided(place)(key).filter(({ state }) => state !== "unset")];
}

function provided(place: Place): Environment {
  const isProvided = (key: string): boolean =>
    OF_RUNTIME.test(key) || (isHostFact(key) && !namesCiService(key));
  return opened(CLOSED, "the system that runs it may set it", place, isProvided);
}

/** A value is read only when its key is asked for. */
function withPlaces(
  registry: Registry,
  base: Environment,
  places: readonly KeyPlace[],
  hasValues: boolean,
): Environment {
  const byKey = new Map(places.map((place) => [place.key, place]));
  return (key) => {
    const place = byKey.get(key);
    if (!place) return base(key);
    const written =
      place.via === "dotenv"
        ? envFile(registry, place.file)(key).find(isGiven)
        : givenBy(registry, place);
    return [{ state: "set", place, value: hasValues ? written?.value : undefined }];
  };
}
