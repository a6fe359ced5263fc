# Builds and tests the release files. A tag such as v1.2.0 also publishes them.
name: Release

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
  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: test -f "dist/crownhead-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Install it, and run the tests
        run: |
          python3 -m venv .venv
          .venv/bin/pip install "$(echo dist/*.tar.gz)[test]"
          .venv/bin/pytest -n auto
      - uses: actions/upload-artifact@v5
        with:
          name: package-sdist
          path: dist/*.tar.gz

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel==4.*"
      - run: python -m cibuildwheel --config-file cibuildwheel.toml --output-dir dist
      - uses: actions/upload-artifact@v5
        with:
          name: package-${{ matrix.os }}
          path: dist/*.whl

  zip:
    needs: wheels
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/download-artifact@v6
        with:
          name: package-windows-2025
          path: dist
      - run: release/build install_tools build_zip
      - uses: actions/upload-artifact@v5
        with:
          name: zip
          path: dist/*.zip

  try-zip:
    needs: zip
    runs-on: windows-2025
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: zip
      - run: |
          7z x crownhead-*.zip
          cd crownhead-*/
          ./crownhead.exe bench
          mkdir -p CheckerBoard/engines
          echo | python/python.exe python/into_checkerboard.py CheckerBoard
          test -f CheckerBoard/engines/crownhead64.dll

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [sdist, wheels, try-zip]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write # for the release's page
      id-token: write # for PyPI's trusted publishing
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: package-*
          merge-multiple: true
          path: dist
      - uses: actions/download-artifact@v6
        with:
          name: zip
      - uses: pypa/gh-action-pypi-publish@release/v1
      - name: Make the release's page
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/*.{whl,tar.gz} ./*.zip
