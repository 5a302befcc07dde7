# Lints the sources, runs the tests on each system, and builds its programs and its wheel. It publishes nothing: the
# files are the artifacts of the run.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    # This image comes with shellcheck.
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy
          rustup default 1.95
      - name: Lint
        run: bash .ci/lint

  system:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the oldest supported Rust
        run: |
          rustup toolchain install 1.93 --profile minimal
          rustup default 1.93
      - name: Run the tests
        run: cargo test --locked --no-fail-fast
      - name: Build the programs
        if: runner.os != 'Linux'
        run: cargo install --locked --no-track --path crates/cli --root tilepdb
      # Programs that are linked on the runner can need its glibc 2.39, which is newer than that of most clusters.
      - name: Build the programs for glibc 2.28
        if: runner.os == 'Linux'
        run: |
          docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/source" --workdir /source \
            --volume "$(rustc --print sysroot):/rust:ro" --env RUSTC=/rust/bin/rustc \
            --env CARGO_HOME=/tmp/cargo --env CARGO_TARGET_DIR=/tmp/target \
            "quay.io/pypa/manylinux_2_28_$(uname -m)" \
            /rust/bin/cargo install --locked --no-track --path crates/cli --root tilepdb
      - name: Try the programs and pack them
        run: |
          tilepdb/bin/pdb-solve --goal last --board '8 6 7/2 5 4/3 0 1'
          cp README.md LICENSE-* tilepdb
          mkdir dist
          # An artifact keeps no permissions, and an archive does.
          tar -czf "dist/tilepdb-$RUNNER_OS-$RUNNER_ARCH.tar.gz" tilepdb
          rm -r tilepdb
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out wheels
          # On Linux this builds in a container whose C library is older than that of most clusters.
          manylinux: auto
      - name: Test the wheel
        run: |
          python -m pip install pytest wheels/*.whl
          python -m pytest --quiet
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            dist/*
            wheels/*

  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the source package, and install it with its lock file
        run: |
          python -m pip install maturin
          maturin sdist --out dist
          python -m pip install --config-settings maturin.build-args=--locked dist/*.tar.gz
          pdb-solve --goal last --board '8 6 7/2 5 4/3 0 1'
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist/*
