name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - name: Check that the tag is the version
        run: |
          version=${GITHUB_REF_NAME#v}
          test "$(node -p 'require("./package.json").version')" = "$version"
          grep -qxF "version = \"$version\"" Cargo.toml
      - run: .ci/run
      - run: |
          mkdir release
          npm pack --pack-destination release
          cp dist/index.html release/profscope.html
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: release

  command:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, since the command needs a C library as new as its builder's.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - run: |
          cargo build --release --locked --target "$TARGET" -p profscope
          "target/$TARGET/release/profscope" top tests/fixtures/folded/sample.folded
          tar -czf "profscope-$TARGET.tar.gz" LICENSE-APACHE LICENSE-MIT -C "target/$TARGET/release" profscope
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: profscope-*.tar.gz

  publish:
    needs: [page, command]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum profscope* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" profscope* SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
