import { expect, test } from "vitest";
import { expectSites, text } from "./marked.js";

test("a GitHub workflow", () => {
  const { mentions, deployment } = expectSites(
    ".github/workflows/ci.yml",
    "github-actions",
    text`
      on:
        workflow_call: { secrets: { NOT_ENV: { description: ABOUT_IT } } }
      env:
        «s:FOR_ALL»: HUNTER_2
        «sl:IN_EXPRESSION»: §{{ secrets.SECRET_NAME }}
      jobs:
        test:
          container: { image: node, env: { «s:IN_CONTAINER»: 1 } }
          services:
            db: { image: "postgres:16", env: { «s:DB_ONLY»: HUNTER_2 } }
          steps:
            - if: env.«rl:IN_EXPRESSION» != '' && github.env.other
              env:
                «s:FOR_ALL»: §{{ env.FOR_ALL }}
                «sl:IN_SHELL»: §{{ vars.A_VARIABLE }}
                «sl:IN_NODE»: 1
              run: |
                echo "§«rl:IN_SHELL» §{{ secrets.OTHER_SECRET }} §{{ env['«r:INDEXED»'] }}"
                echo "«s:LATER»=HUNTER_2" >> "§«r:GITHUB_ENV»"
                { echo "«s:MULTI»<<END"; cat notes; echo END; } >> §«r:GITHUB_ENV»
                echo "output=1" >> §«r:GITHUB_OUTPUT»
                node -p process.env.IN_NODE
            - run: "cd app\n«s:ESCAPED»=1 npm test"
            - run: >
                «s:FOLDED»=1
                «s:SECOND»=2 npm test
            - shell: pwsh
              run: |
                §env:«s:ON_WINDOWS» = "1"; §Local = §env:READ_ON_WINDOWS
            - uses: maker/deploy@v1
              env: { «s:FOR_ACTION»: 1 }
            - uses: ./.github/actions/own
              env: { «s:FOR_OWN»: 1 }
            - uses: actions/github-script@v7
              with: { script: 'core.exportVariable("«s:EXPORTED»", 1)' }
    `,
  );
  expect(mentions.sort()).toEqual(["IN_NODE", "READ_ON_WINDOWS"]);
  expect(deployment.receivers.map(({ image }) => image)).toEqual(["postgres:16", "maker/deploy"]);
});

test("a composite action", () => {
  expectSites(
    "setup/action.yml",
    "github-actions",
    text`
      runs:
        using: composite
        steps:
          - { shell: bash, run: npm test, env: { «s:TOKEN_NAME»: "§{{ inputs.token }}" } }
    `,
  );
});

test("GitLab CI", () => {
  const { mentions, deployment } = expectSites(
    ".gitlab-ci.yml",
    "gitlab-ci",
    text`
      variables:
        «s:FOR_ALL»: HUNTER_2
        «sl:STAGE»: { value: HUNTER_2, description: where to }
      .setup:
        script: [&line "OWN=1", *line]
      test:
        image: node:§«r:VERSION»
        services:
          - { name: "mysql:8", variables: { «s:DB_ONLY»: 1 } }
        parallel:
          matrix: [{ «s:SHARD»: [1, 2] }]
        rules:
          - if: §«rl:STAGE» == "prod"
            variables: { «s:PASSED»: §PASSED }
        before_script:
          - EARLIER=1
        script:
          - !reference [.setup, script]
          - «s:PREFIX»=§EARLIER npm test §«r:ARGS»
    `,
  );
  expect(mentions).toEqual([]);
  expect(deployment.receivers).toMatchObject([{ image: "mysql:8" }]);
});
