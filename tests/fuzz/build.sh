#!/bin/bash
# Builds the fuzzer on stable Rust. No sanitizer is needed, since the core has no unsafe code.
set -eu
cd "$(dirname "$0")"
RUSTC_WRAPPER=$PWD/instrument.sh exec cargo fuzz build --fuzz-dir . --sanitizer none --debug-assertions
