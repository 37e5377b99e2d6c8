# A tag such as v0.1.0 makes a draft release: the command for each platform, with and without screen capture,
# and the dsh plugin's packages. Publishing to crates.io and npm is left to a maintainer.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runners that serve, since a binary needs the C library that it was linked with or a later one.
          - { platform: linux-x64, runner: ubuntu-22.04, desktop: false }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, desktop: false }
          - { platform: darwin-x64, runner: macos-15-intel, desktop: false }
          - { platform: darwin-arm64, runner: macos-15, desktop: false }
          - { platform: win32-x64, runner: windows-2022, desktop: false }
          - { platform: linux-x64, runner: ubuntu-24.04, desktop: true }
          - { platform: darwin-x64, runner: macos-15-intel, desktop: true }
          - { platform: darwin-arm64, runner: macos-15, desktop: true }
          - { platform: win32-x64, runner: windows-2022, desktop: true }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: image-evidence${{ matrix.desktop && '-desktop' || '' }}-${{ matrix.platform }}
      BINARY: target/release/image-evidence${{ matrix.platform == 'win32-x64' && '.exe' || '' }}
      # Windows has no Visual C++ runtime of its own.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install the display libraries
        if: matrix.desktop && runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install --yes < .ci/capture-packages.txt
      - name: Build
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked ${{ matrix.desktop && '--features capture' || '' }}
      - name: Read an image
        run: |
          "$BINARY" corpus/images/code-error.png | grep "Cannot read properties of undefined" > /dev/null
      - name: Pack the command
        run: |
          mkdir -p dist "$NAME/completions"
          cp "$BINARY" README.md LICENSE-* "$NAME"
          for shell in bash zsh fish powershell; do "$BINARY" completions "$shell" > "$NAME/completions/$shell"; done
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - name: Pack the dsh plugin
        if: ${{ !matrix.desktop }}
        run: |
          for kind in bundle platform; do
            node plugins/dsh/scripts/pack.js --kind "$kind" --binary "$BINARY" --platform ${{ matrix.platform }} --out dist
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: node plugins/dsh/scripts/pack.js --kind main --out dist
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
