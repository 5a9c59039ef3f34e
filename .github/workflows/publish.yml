# Publishes a tag such as v0.1.0. Both registries must trust this workflow, so it needs no token.
name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Check that the tag is the version
        run: |
          for manifest in package.json deno.json; do
            test "v$(jq -r .version "$manifest")" = "$GITHUB_REF_NAME"
          done
      - run: deno task deps
      - run: deno publish
      # npm checks the manifest's repository against the workflow's.
      - run: npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm publish --access public
