# Runs the whole-product tests on the newest DSH. It follows a moving target, so it gates no release.
name: Latest DSH

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
    inputs:
      version:
        description: A version or tag of @deepseek-ai/dsh
        default: latest

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      DSH_TELEMETRY_DISABLED: "1"
      VERSION: ${{ inputs.version || 'latest' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          check-latest: true
      - run: npm install --no-save --ignore-scripts --prefix scripts/tools
      - name: Install DSH
        run: |
          host="$RUNNER_TEMP/host"
          mkdir "$host"
          cp scripts/host/pnpm-workspace.yaml "$host"
          echo '{ "private": true }' >"$host/package.json"
          scripts/tools/node_modules/.bin/pnpm --dir "$host" add --save-exact "@deepseek-ai/dsh@$VERSION"
          printf 'DSH_HOST=%s\nDSH_NODE=%s\n' "$host" "$(command -v node)" >>"$GITHUB_ENV"
      - run: npm test -- tests
