name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    needs: test
    strategy:
      matrix:
        include:
          # The oldest supported image, since a binary may need the glibc that it was built with.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: chesskit-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - name: Build
        run: cargo install --locked --path . --root "$NAME" --no-track
      - name: Try the binary, and add its manual pages and completions
        run: |
          chesskit="$NAME/bin/chesskit"
          "$chesskit" validate --strict fixtures/games.pgn
          "$chesskit" man --out-dir "$NAME/man"
          mkdir "$NAME/completions"
          for shell in bash zsh fish powershell; do
            "$chesskit" completions "$shell" -o "$NAME/completions/chesskit.$shell"
          done
          cp -r README.md LICENSE-MIT LICENSE-APACHE docs "$NAME"
      - name: Pack
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum chesskit-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes chesskit-* SHA256SUMS
