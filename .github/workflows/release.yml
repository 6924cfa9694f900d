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
        run: cargo install --locked --path . --root "$NAME" --no-track --config profile.release.lto=true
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

  # One abi3 wheel for each platform serves every Python from 3.10.
  wheels:
    needs: test
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Test the wheel
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          source "$RUNNER_TEMP"/venv/*/activate
          pip install --requirement python/tests/requirements.txt dist/*.whl
          pytest
      - name: Make the source distribution, and install from it
        if: matrix.os == 'ubuntu-latest'
        run: |
          source "$RUNNER_TEMP"/venv/*/activate
          maturin sdist --out dist
          pip install --force-reinstall dist/*.tar.gz
          chesskit validate --strict fixtures/games.pgn
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*

  web:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Build the package and the page
        working-directory: web
        run: |
          rustup target add wasm32-unknown-unknown
          npm ci
          npm run build
          mkdir ../dist
          npm pack ./pkg --pack-destination ../dist
          cp dist/index.html "../dist/chesskit-$GITHUB_REF_NAME.html"
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: dist/*
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist

  page:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  publish:
    needs: [build, wheels, web]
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
          sha256sum chesskit* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes chesskit* SHA256SUMS
