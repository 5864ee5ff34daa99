name: livegate
description: Finds checks that cannot fail, and reports what a pull request brings.

inputs:
  base:
    description: The branch or commit to compare with. With none, as on a push, everything is reported.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  root:
    description: The project's folder.
    default: .
  max-warnings:
    description: Fail on more warnings than this.
    default: "-1"
  refusals:
    description: With true, also runs `livegate refusals` on what was changed. The project's packages must be installed.
    default: "false"
  revert:
    description: With true, also runs `livegate guards --revert` where there is a base. The project's packages must be installed.
    default: "false"

runs:
  using: composite
  steps:
    - name: Find livegate
      id: find
      shell: bash
      working-directory: ${{ inputs.root }}
      run: |
        bin="$PWD/node_modules/eslint-plugin-livegate/dist/bundle/bin.js"
        if [ ! -f "$bin" ]; then
          bin="$GITHUB_ACTION_PATH/dist/bundle/bin.js"
          [ -f "$bin" ] || (cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --no-audit --no-fund)
        fi
        echo "bin=$bin" >> "$GITHUB_OUTPUT"

    # A checkout has one commit unless it asks for more.
    - name: Fetch the base
      id: base
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        shares_history() { [ -n "$commit" ] && git merge-base "$commit" HEAD > /dev/null; }
        commit="$(git rev-parse --quiet --verify --end-of-options "origin/$BASE^{commit}" ||
          git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" || true)"
        for depth in 50 2147483647; do
          shares_history && break
          git fetch --quiet --no-tags --depth="$depth" origin -- "${BASE#origin/}" "$(git rev-parse HEAD)"
          commit="$(git rev-parse FETCH_HEAD)"
        done
        echo "commit=$commit" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        BIN: ${{ steps.find.outputs.bin }}
        COMMIT: ${{ steps.base.outputs.commit }}
        MAX_WARNINGS: ${{ inputs.max-warnings }}
      run: |
        check() { node "$BIN" check --root . --max-warnings="$MAX_WARNINGS" ${COMMIT:+--base "$COMMIT"} "$@"; }
        # The second run gives the status, and takes its findings from the first.
        check --format markdown >> "$GITHUB_STEP_SUMMARY" || true
        check --format github

    # Each of these runs even if an earlier one has found something.
    - name: Refusals
      if: ${{ !cancelled() && inputs.refusals == 'true' && steps.find.outputs.bin != '' && steps.base.outcome != 'failure' }}
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        BIN: ${{ steps.find.outputs.bin }}
        COMMIT: ${{ steps.base.outputs.commit }}
      run: node "$BIN" refusals --root . ${COMMIT:+--base "$COMMIT"} --format github --summary "$GITHUB_STEP_SUMMARY"

    - name: New tests without the fix
      if: ${{ !cancelled() && inputs.revert == 'true' && steps.base.outputs.commit != '' }}
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        BIN: ${{ steps.find.outputs.bin }}
        COMMIT: ${{ steps.base.outputs.commit }}
      run: node "$BIN" guards --root . --revert "$COMMIT" --format github --summary "$GITHUB_STEP_SUMMARY"
