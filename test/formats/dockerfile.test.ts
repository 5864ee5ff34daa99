import { expect, test } from "vitest";
import { expectSites, formatOf, text } from "./marked.js";

test("ENV supplies, ARG does not, and commands read", () => {
  const { mentions } = expectSites(
    "Dockerfile",
    "dockerfile",
    text`
      ARG «dl:BASE»=HUNTER_2
      FROM §{«rl:BASE»}
      ARG PASSED
      ARG «dl:FOR_BUILD»
      ENV «s:PASSED»=§PASSED \
          # a comment
          «s:SECOND»="HUNTER_2 NOT_A_KEY=b" «sl:HOME_DIR»=/app
      env «s:OLD_FORM» HUNTER_2 and more
      ONBUILD ENV «s:TRIGGERED»=1
      WORKDIR §«rl:HOME_DIR»
      RUN --mount=type=secret,id=npm,env=NPM_AUTH OWN=1 \
          # it's a comment
          && «s:PREFIX»=§OWN npm ci --token §«rl:NPM_AUTH»
      RUN <<EOF
      MINE=1
      echo §MINE §«r:IN_HEREDOC»
      EOF
      HEALTHCHECK --interval=5s CMD curl localhost:§{«r:PORT»:-80}
      CMD ["sh", "-c", "«s:AT_START»=1 node . §«r:FLAGS»"]
    `,
  );
  expect(mentions).toEqual([]);
});

test.each([
  ["Containerfile", "dockerfile"],
  ["api.Dockerfile", "dockerfile"],
  ["Dockerfile.dev", "dockerfile"],
  ["Dockerfile.dockerignore", undefined],
  ["docs/dockerfile.md", undefined],
])("%s is %s", (file, name) => expect(formatOf(file, "FROM a")?.name).toBe(name));
