# Builds the command, the C library and the Godot add-on for each system, and drafts a release of them.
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
      matrix:
        include:
          # The oldest runner, so that what it builds also runs on older distributions.
          - { system: linux-x86_64, runner: ubuntu-22.04 }
          - { system: windows-x86_64, runner: windows-latest }
          - { system: macos-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - if: runner.os == 'Windows'
        run: choco install zip
      - run: ./x c
      - run: ./x godot
      - name: Build the command, and try it
        run: ./x audit game/levels/keep.map
      - name: Pack
        env:
          SYSTEM: ${{ matrix.system }}
        run: |
          mkdir -p dist/shared/godot command
          cp LICENSE-* command
          find target/release -maxdepth 1 -type f \( -name setpiece -o -name setpiece.exe \) -exec cp {} command \;
          (cd command && zip -r "../dist/setpiece-command-$SYSTEM.zip" .)
          (cd out/c && zip -r "../../dist/setpiece-c-$SYSTEM.zip" .)
          cp -R out/godot/addons dist/shared/godot
          cp -R out/unity dist/shared
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Put the three systems' libraries in one add-on and one Unity package
        run: |
          mkdir dist
          for system in built/*; do cp -R "$system"/. dist; done
          (cd dist/shared/godot && zip -r ../../setpiece-godot.zip addons)
          (cd dist/shared/unity && zip -r ../../setpiece-unity.zip .)
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/*.zip
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/*.zip --repo "$GITHUB_REPOSITORY" --draft --generate-notes
