# One run spread over four jobs. It needs harmbound among the project's own dependencies.
name: Sharded injection test
on: workflow_dispatch

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      # One shard's verdict decides nothing. Only bad usage or bad files (2) fail this job.
      - run: npx --no harmbound run security/suite.yaml --shard "$SHARD/4" --out reports/shard || [ $? -ne 2 ]
        env:
          SHARD: ${{ matrix.shard }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: reports/shard/run.jsonl

  verdict:
    needs: shard
    # A skipped job would count as a passed check, so this one runs and fails if a shard is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npx --no harmbound merge shards/* --out reports/run
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: harmbound
          path: reports/run
