# Main stores a baseline, and each pull request is compared with the latest one.
# Replace OWNER with where you keep harmbound.
name: Prompt regression
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  actions: read

env:
  OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

jobs:
  baseline:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: OWNER/harmbound@main
        with:
          suite: security/suite.yaml
      - uses: actions/upload-artifact@v4
        with:
          name: harmbound-baseline
          path: reports/run

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - name: Fetch main's baseline
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          id=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch main --event push --status success --limit 1 \
            --json databaseId --jq '.[0].databaseId')
          gh run download "${id:?main has no baseline yet}" --name harmbound-baseline --dir reports/main
      - uses: OWNER/harmbound@main
        with:
          suite: security/suite.yaml
          baseline: reports/main
          args: --stop-early
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: harmbound-comparison
          path: reports/run
