# Main stores a baseline, and each pull request is compared with the latest one.
# It needs harmbound among the project's own dependencies.
name: Prompt regression
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  actions: read

# A new push ends its pull request's earlier run. Main's runs take turns, so that a baseline is never cut short.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  baseline:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      # The suite's `start` runs the agent, so install what it needs.
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: pip install -r requirements.txt
      - uses: ./node_modules/harmbound
        with:
          suite: security/suite.yaml
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: harmbound-baseline
          path: reports/run

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      # The suite's `start` runs the agent, so install what it needs.
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: pip install -r requirements.txt
      - name: Fetch main's baseline
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          id=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch main --event push --status success --limit 1 \
            --json databaseId --jq '.[0].databaseId')
          gh run download "${id:?main has no baseline yet}" --name harmbound-baseline --dir reports/main
      - uses: ./node_modules/harmbound
        with:
          suite: security/suite.yaml
          baseline: reports/main
          # With few benign cases, add --rate executed --rate unrequested. See docs/ci.md.
          args: --stop-early
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: harmbound-comparison
          path: reports/run
