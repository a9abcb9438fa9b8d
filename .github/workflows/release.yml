# Builds the downloads. For a version's tag, it attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: windows
            runner: ubuntu-24.04
            command: scripts/package-windows
          # The older the system, the more systems its build runs on.
          - name: linux-x86_64
            runner: ubuntu-22.04
            command: scripts/package-linux
          - name: linux-aarch64
            runner: ubuntu-22.04-arm
            command: scripts/package-linux
          - name: web
            runner: ubuntu-24.04
            command: scripts/package-web
          - name: macos-arm64
            runner: macos-15
            command: scripts/package-for aarch64-apple-darwin fsbplay-macos-arm64.tar.gz
          - name: macos-x86_64
            runner: macos-15-intel
            command: scripts/package-for x86_64-apple-darwin fsbplay-macos-x86_64.tar.gz
    env:
      # cpal needs it.
      MACOSX_DEPLOYMENT_TARGET: "14.2"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: ${{ matrix.command }}
      - name: Play and check the demo with the packaged player
        if: matrix.name != 'windows' && matrix.name != 'web'
        run: |
          tar -xzf target/package/*.tar.gz -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"/fsbplay-*/
          ./fsbplay demo.fsb --device null --duration 1
          ./fsbplay check demo.fsb --strict
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: target/package/fsbplay*
          if-no-files-found: error

  try-on-windows:
    needs: package
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Play and check the demo with the packaged player
        shell: bash
        run: |
          7z x fsbplay-windows.zip
          ./fsbplay.exe demo.fsb --device null --duration 1
          ./fsbplay.exe check demo.fsb --strict

  release:
    if: github.ref_type == 'tag'
    needs: try-on-windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum fsbplay* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag fsbplay* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
