import { expect, test } from "vitest";
import { expectSites, factsOf, formatOf, text } from "./marked.js";

test("exports, prefixes and wrappers supply; plain assignments do not", () => {
  const { mentions } = expectSites(
    "bin/start",
    "shell",
    text`
      #!/usr/bin/env bash
      export «s:ONE»=HUNTER_2 "«s:TWO»=b"
      declare -rx «s:THREE»=c
      LATER=HUNTER_2; export «s:LATER»
      «s:PREFIX»=1 \
        sudo -u app env -i «s:BY_ENV»=HUNTER_2 node .
      npx cross-env «s:CROSS»=1 node .
      OWN_VALUE=HUNTER_2
      echo "§OWN_VALUE" # §IN_COMMENT
      export -f helper
      set -a
      «s:AUTO»=1
      set +a
      NOT_AUTO=1
    `,
  );
  expect(mentions).toEqual([]);
});

test("a use is a read only if it may see the environment", () => {
  const { mentions, families } = expectSites(
    "run.sh",
    "shell",
    text`
      greet() { local WHO=§1; echo "§WHO §SET_BELOW §«r:IN_FUNCTION»"; }
      SET_BELOW=1
      DEFAULTED="§{«r:DEFAULTED»:-§«r:FALLBACK»}"
      if [ -z "§«r:ASKED»" ]; then ASKED=1; fi
      if true; then MAYBE_SET=1; ONLY_HERE=1; echo §ONLY_HERE; fi
      echo §MAYBE_SET '§QUOTED' §(( «r:COUNT» + 1 )) "§(cat §«r:NESTED»)" §RANDOM §http_proxy
      for ITEM in NEEDED_ONE NEEDED_TWO; do echo "§{!ITEM}"; done
      read -r ANSWER; echo "§ANSWER" "§{!PLUGIN_*}"
      printenv «r:PRINTED»
      [[ -v «r:TESTED» ]]
      name="STORE_§{1}_URL"; echo "§{!name}"
    `,
  );
  expect(mentions.sort()).toEqual(["MAYBE_SET", "NEEDED_ONE", "NEEDED_TWO", "http_proxy"]);
  expect(families.sort()).toEqual(["PLUGIN_*", "STORE_*_URL"]);
});

test("passing a key on is only a supply; giving and using one makes it local", () => {
  const { sites } = expectSites(
    ".envrc",
    "shell",
    text`
      export «s:PASSED»="§{PASSED:-x}"
      «s:TO_CHILD»=§TO_CHILD node .
      TWO_STEPS=§{TWO_STEPS:-x}; export «s:TWO_STEPS»
      export «sl:OWN»=1
      echo §«rl:OWN»
      export «s:DEFAULTED»=§{DEFAULTED:-x}
      echo §«r:DEFAULTED»
    `,
  );
  const passedOn = sites.filter(({ isPassedOn }) => isPassedOn);
  expect(passedOn.map(({ key }) => key)).toEqual(["PASSED", "TO_CHILD", "TWO_STEPS", "DEFAULTED"]);
});

test("docker run gives its keys to an image", () => {
  const { deployment, sites } = expectSites(
    "up.sh",
    "shell",
    text`
      docker build -t shop:dev .
      docker run --rm -it --name db -p 1:1 -e «s:ONE»=HUNTER_2 --env «s:TWO» --env=«s:THREE»="§THREE" \
        -e«s:FOUR»=1 --env-file db.env "postgres:§«r:TAG»" psql -e NOT_A_KEY
      podman exec -e «s:FIVE»=1 db true
    `,
  );
  const starts = sites.filter(({ role }) => role === "supply").map(({ start }) => start);
  expect(deployment).toEqual({
    format: "other",
    builds: [{ image: "shop:dev", context: "." }],
    receivers: [
      {
        image: "postgres",
        supplies: starts.slice(0, 4),
        references: [{ kind: "file", path: "db.env" }],
      },
      { supplies: starts.slice(4), references: [] },
    ],
  });
});

test("here-documents, written files and inline code", () => {
  const { mentions } = expectSites(
    "install.sh",
    "shell",
    text`
      cat > /etc/app/app.env <<EOF
      «s:WRITTEN»=HUNTER_2
      «s:COPIED»=§COPIED
      «s:RENAMED»=§«r:SOURCE»
      EOF
      sudo tee web.service <<'EOF'
      Environment="«s:IN_UNIT»=HUNTER_2" «s:BESIDE»=1
      EOF
      echo "export «s:PROFILE»=1" >> ~/.profile
      printf '«s:FIRST»=1\n«s:SECOND»=2\n' > .env
      echo "ONLY_SHOWN=HUNTER_2"
      sh -c '«s:INNER»=1 run §«r:INNER_READ»'
      node -e 'console.log(process.env.TOKEN)'
      python3 - <<'EOF'
      print(os.environ["FROM_PYTHON"])
      EOF
    `,
  );
  expect(mentions.sort()).toEqual(["FROM_PYTHON", "ONLY_SHOWN", "TOKEN"]);
});

test("a syntax error is a problem, unless the file is a template or another dialect", () => {
  const broken = "echo $A_B\nif true; then\n  echo 'x\n";
  expect(factsOf("a.sh", broken)).toMatchObject({
    problem: expect.stringMatching(/^invalid shell syntax at line \d$/),
    sites: [{ key: "A_B" }],
  });
  expect(factsOf("a.zsh", broken).problem).toBeUndefined();
  expect(factsOf("a.sh", `{% if x %}\n${broken}`).problem).toBeUndefined();
});

test.each([
  ["tool", "#!/bin/sh -e\n", "shell"],
  [".husky/pre-commit", "npm test", "shell"],
  ["tool", "#!/usr/bin/env fish\n", undefined],
  ["tool", "#!/usr/bin/env python3\nos.environ", undefined],
  ["LICENSE", "sh", undefined],
])("%s starting %j is %s", (file, content, name) =>
  expect(formatOf(file, content)?.name).toBe(name),
);
