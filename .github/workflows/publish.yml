# To release, set one version in package.json and deno.json, and push its tag, such as v0.2.0.
# npm and JSR must both list this workflow as a trusted publisher, so it needs no token. npm allows
# that only once the package exists, so run `npm publish --access public` before the first tag.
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
      # npm checks the manifest's repository against the workflow's.
      - name: Publish to npm, unless that was done by hand
        run: |
          package="$(jq -r '.name + "@" + .version' package.json)"
          if [ -z "$(npm view "$package" version 2>/dev/null)" ]; then
            npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
            npm publish --access public
            git checkout package.json
          fi
      - run: deno publish
