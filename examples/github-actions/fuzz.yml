# Compares a pull request with its base, and marks each line that changes behavior. Copy to .github/workflows/.
# It needs no baseline, and can be a required check: a "Vise-Accept: ID" line in a commit accepts an intended change.
# vise's tarball must be committed, and listed in devDependencies.
name: vise fuzz

# Never pull_request_target: the tests are the pull request's own code.
on: pull_request

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # The checkout is the pull request merged into its base, so the first parent is the base.
      BASE: HEAD^1
    steps:
      - uses: actions/checkout@v7
        with:
          # Any commit of the branch may hold a trailer.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci

      - name: Allow the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - id: fuzz
        run: |
          report=$RUNNER_TEMP/fuzz.md
          code=0
          node_modules/.bin/vise fuzz --since "$BASE" --time 30 --report "$report" || code=$?
          cat "$report" >> "$GITHUB_STEP_SUMMARY"
          exit "$code"
