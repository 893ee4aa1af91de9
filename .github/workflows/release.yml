name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      id-token: write # for npm's provenance
    env:
      PRERELEASE: ${{ contains(github.ref_name, '-') }}
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version: "1.26", check-latest: true, cache: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, registry-url: "https://registry.npmjs.org" }
      - uses: goreleaser/goreleaser-action@v6
        with: { version: v2.11.2, install-only: true }

      - name: Check that the manifests name this repository
        run: diff <(go run ./release/cmd/package repository) <(echo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")

      - name: Take the notes from the changelog
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { inside = ($2 == version); next } inside' CHANGELOG.md > "$RUNNER_TEMP/notes.md"
          grep -q . "$RUNNER_TEMP/notes.md" || { echo "CHANGELOG.md has no section for ${GITHUB_REF_NAME#v}"; exit 1; }

      - name: Build, and publish the archives
        run: release/build --release-notes "$RUNNER_TEMP/notes.md"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SAFETY_NET_ADDRESS: ${{ github.server_url }}/${{ github.repository }}

      - name: Publish on npm, the wrapper last
        run: |
          for package in ./dist/npm/*-*/ ./dist/npm/wrapper/; do
            npm publish "$package" --access public --provenance --tag "$TAG"
          done
        env:
          TAG: ${{ env.PRERELEASE == 'true' && 'next' || 'latest' }}
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

      - name: Publish the plugin
        if: env.PRERELEASE != 'true'
        run: |
          read -r address branch < <(go run ./release/cmd/package plugin)
          gh auth setup-git
          release/push-plugin dist/plugin "$address" "$branch"
        env:
          GH_TOKEN: ${{ secrets.PLUGIN_TOKEN }}
