name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The runner's image already has Chromium and Python.
      - run: sudo apt-get update && sudo apt-get install -y cmark-gfm
      - run: npm run check
      - run: npm start
      - run: npm test
