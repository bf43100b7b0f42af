name: Build the downloads

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python packaging/bootstrap.py build
      - name: Try the build
        run: |
          dist/Hardbars/hardbars-cli analyze tests/cases/worked-example.musicxml
          dist/Hardbars/hardbars-cli export tests/cases/worked-example.musicxml -o example.pdf
          dist/Hardbars/hardbars-cli render tests/cases/worked-example.musicxml -o example.wav
      - uses: actions/upload-artifact@v4
        with:
          name: Hardbars-${{ matrix.os }}
          path: dist/Hardbars-*
