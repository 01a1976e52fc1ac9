# Builds and tests each platform's tarball, and assembles the packages to publish. See docs/install.md.
name: Release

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
          # AlmaLinux 8 has glibc 2.28, the oldest that Node 20 runs on.
          - { platform: linux-x64, runner: ubuntu-24.04, container: "almalinux:8" }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: "almalinux:8" }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64, runner: windows-2022 }
    name: build ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - name: Install a compiler for the old glibc
        if: matrix.container
        # The Arm variants with SME need GCC 14. This toolset links its newer C++ library in statically.
        run: |
          dnf install -y cmake gcc-toolset-14-gcc-c++ git make python3.12
          echo /opt/rh/gcc-toolset-14/root/usr/bin >> "$GITHUB_PATH"
          echo NODE_GYP_FORCE_PYTHON=/usr/bin/python3.12 >> "$GITHUB_ENV"
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --ignore-scripts
      - run: npm test
      - run: npm pack
      - name: Test the tarball
        run: |
          SEAMLINE_TARBALL=$(echo seamline-*.tgz)
          export SEAMLINE_TARBALL
          npm run test:release -- release/install release/cpu-variants
      - uses: actions/upload-artifact@v4
        with:
          name: tarball-${{ matrix.platform }}
          path: seamline-*.tgz
          if-no-files-found: error

  release-tests:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: tarball-linux-x64
      - run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers
      - run: npm ci
      - run: npm run setup:python
      - run: SEAMLINE_TARBALL=$(echo seamline-*.tgz) npm run test:release

  electron:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - platform: linux-x64
            runner: ubuntu-24.04
            start: xvfb-run dist/linux-unpacked/seamline-example --no-sandbox
          - platform: darwin-arm64
            runner: macos-15
            start: dist/mac-arm64/*.app/Contents/MacOS/*
          - platform: win32-x64
            runner: windows-2022
            start: dist/win-unpacked/seamline-example.exe
    name: electron ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
        working-directory: examples/electron
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: tarball-${{ matrix.platform }}
      - run: npm install ../../seamline-*.tgz
      - run: npm run package -- --config.extraMetadata.main=smoke.js
      - name: Drop a file on the packaged app
        run: ${{ matrix.start }}

  assemble:
    needs: [release-tests, electron]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          pattern: tarball-*
          path: tarballs
      - run: npm run assemble -- packages tarballs/*/*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages
          if-no-files-found: error
