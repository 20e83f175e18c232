# Splits a Vitest suite and its probes over several machines. Copy to .github/workflows/.
# A shard is never green by itself: make `verdict` the required check.
name: vise shards

on: pull_request

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci
      # Blobs stay out of the work tree, which must be the same in every job.
      - run: >-
          node_modules/.bin/vitest run --shard="$INDEX/$TOTAL" --reporter=blob --reporter=vise
          --outputFile.blob="$RUNNER_TEMP/blobs/$INDEX.json"
        env:
          INDEX: ${{ matrix.index }}
          TOTAL: ${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: blob-${{ matrix.index }}
          path: ${{ runner.temp }}/blobs
          overwrite: true

  verdict:
    needs: shard
    # GitHub counts a skipped job as a passed check.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: blob-*
          merge-multiple: true
          path: ${{ runner.temp }}/blobs
      - run: node_modules/.bin/vitest run --merge-reports="$RUNNER_TEMP/blobs" --reporter=vise
