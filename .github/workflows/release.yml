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
          # Cargo takes the built page for an uncommitted change.
          cargo package --allow-dirty --no-verify -p profscope-core -p profscope
          cp target/package/*.crate release
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: release

  command:
    needs: page
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: release
      - name: Give the command the very page that was tested
        run: cp release/profscope.html crate/cli/page/index.html
      # A program needs a C library as new as the one that it was linked with. Zig brings that of CentOS 7.
      - name: Build for old and new Linux
        if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          source "$RUNNER_TEMP/zig/bin/activate"
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          cargo zigbuild --release --locked --target "$TARGET.2.17" -p profscope
          newest=$(objdump -T "target/$TARGET/release/profscope" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
          test "$newest" = GLIBC_2.17
      - name: Build for macOS
        if: runner.os == 'macOS'
        run: cargo build --release --locked --target "$TARGET" -p profscope
      - run: |
          "target/$TARGET/release/profscope" convert tests/fixtures/folded/sample.folded --to html -o report.html
          "target/$TARGET/release/profscope" top report.html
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
