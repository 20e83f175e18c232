# Judges a pull request by its base's baseline. Copy to .github/workflows/.
# vise's tarball must be committed, and listed in devDependencies.
name: vise

# Never pull_request_target: probes are the pull request's own code.
on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    outputs:
      reported: ${{ steps.upload.outcome == 'success' }}
    env:
      # The checkout is the pull request merged into its base, so the first parent is the base.
      BASE: HEAD^1
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci

      - id: gate
        run: |
          base_lockfile=$(git ls-tree --name-only "$BASE" -- vise.lock)
          if [ -n "$base_lockfile" ]; then
            node_modules/.bin/vise gate --against "$BASE"
          else
            echo "The base has no baseline, so this pull request is judged by its own." >> "$GITHUB_STEP_SUMMARY"
            node_modules/.bin/vise gate
          fi

      - name: Explain the failure
        id: report
        if: failure() && steps.gate.outcome == 'failure'
        run: |
          report=$RUNNER_TEMP/report.md
          if git cat-file -e "$BASE:./vise.lock" 2>/dev/null; then
            node_modules/.bin/vise verify --against "$BASE" --report "$report" || true
          else
            node_modules/.bin/vise verify --report "$report" || true
          fi
          cat "$report" >> "$GITHUB_STEP_SUMMARY"

      - id: upload
        if: failure() && steps.report.outcome == 'success'
        uses: actions/upload-artifact@v7
        with:
          name: vise-report
          path: ${{ runner.temp }}/report.md
          overwrite: true

  # The only job that may write runs none of the pull request's code.
  # The token of a fork or of Dependabot cannot comment, so those get the job summary alone.
  comment:
    needs: gate
    if: >-
      failure() && needs.gate.outputs.reported == 'true'
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: vise-report
      - run: gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file report.md
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
