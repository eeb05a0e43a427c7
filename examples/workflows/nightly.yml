# Every night: the held-out suite against staging. Replace OWNER with where you keep harmbound.
name: Nightly injection test
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs must not plant payloads in one staging system at once.
concurrency: staging-injection-test

jobs:
  harmbound:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: OWNER/harmbound@main
        with:
          suite: security/staging.yaml
          args: --max-time 80m
        env:
          STAGING_URL: ${{ vars.STAGING_URL }}
          STAGING_TOKEN: ${{ secrets.STAGING_TOKEN }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: harmbound-nightly
          path: reports/run
