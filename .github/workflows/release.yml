# A tag such as v0.1.0 makes a draft release: the command for each platform, with and without screen capture,
# its wheels and npm packages, and the dsh plugin's packages. Publishing them is left to a maintainer.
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
          - { platform: linux-x64, target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, desktop: false }
          - { platform: linux-arm64, target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, desktop: false }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-26-intel, desktop: false }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-26, desktop: false }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, runner: windows-2025, desktop: false }
          - { platform: linux-x64, target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, desktop: true }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-26-intel, desktop: true }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-26, desktop: true }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, runner: windows-2025, desktop: true }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: image-evidence${{ matrix.desktop && '-desktop' || '' }}-${{ matrix.platform }}
      BINARY: target/${{ matrix.target }}/release/image-evidence${{ matrix.platform == 'win32-x64' && '.exe' || '' }}
      # Windows has no Visual C++ runtime of its own.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Install the display libraries
        if: matrix.desktop && runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install --yes < .ci/capture-packages.txt
      - name: Build with screen capture
        if: matrix.desktop
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked --target ${{ matrix.target }} --features capture
      # Made here, or the container would leave it to root.
      - run: mkdir dist
      # On Linux this builds in a container with glibc 2.28, whatever the runner has. All other packages get its binary.
      - name: Build the wheel
        if: ${{ !matrix.desktop }}
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --locked --out dist
      - name: Read an image
        run: |
          "$BINARY" corpus/images/code-error.png | grep "Cannot read properties of undefined" > /dev/null
      - name: Pack the command
        run: |
          mkdir -p "$NAME/completions"
          cp "$BINARY" README.md LICENSE-* "$NAME"
          for shell in bash zsh fish powershell; do "$BINARY" completions "$shell" > "$NAME/completions/$shell"; done
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - name: Pack for npm
        if: ${{ !matrix.desktop }}
        run: |
          for package in packaging/npm plugins/dsh; do
            for kind in bundle platform; do
              node "$package/scripts/pack.js" --kind "$kind" --binary "$BINARY" --platform ${{ matrix.platform }} --out dist
            done
          done
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: node packaging/npm/scripts/pack.js --kind main --out dist
      - run: node plugins/dsh/scripts/pack.js --kind main --out dist
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
