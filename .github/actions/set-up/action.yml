name: Set up
description: Installs Node and the Rust that wasm-pack.toml names, so that anyone can repeat the build.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
        cache: npm
    - name: Install Rust
      shell: bash
      run: |
        version=$(sed -n 's/^rust = "\(.*\)"$/\1/p' wasm-pack.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default "$version"
    - name: Keep the tools between runs
      uses: actions/cache@v4
      with:
        path: ~/.cache/profscope
        key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('wasm-pack.toml') }}
