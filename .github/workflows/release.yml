# A tag such as v0.3.0 makes a draft release. Run by hand, this only builds and tests.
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
        # A Linux build needs a C library at least as new as its builder's, so the builder is the oldest on offer.
        os: [windows-latest, macos-latest, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install Qt's libraries, fonts and libpq's headers
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 \
            libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core fonts-noto-cjk xvfb xauth libpq-dev
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          # With no display, Qt finds fonts only here.
          echo 'QT_QPA_FONTDIR=C:\Windows\Fonts' >> "$GITHUB_ENV"
      - name: Install the project
        run: python -m pip install uv && python -m uv sync --group packaging
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python -m uv version --short)"

      - name: Run the tests
        run: python -m uv run --no-sync pytest
      - name: Build the program and try it
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} python -m uv run --no-sync python packaging/build.py
      - name: Install, try and uninstall it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\mojiscope"
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          python -m uv run --no-sync python packaging/smoke.py $folder
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path $folder) { throw "The uninstaller left files behind." }
      - name: Build the wheels and the source archives
        if: runner.os == 'Linux'
        run: python -m uv build && python -m uv build packaging/headless --out-dir dist
      - name: Gather the source that the licences ask for
        if: runner.os == 'Linux'
        run: python -m uv run --no-sync python packaging/sources.py

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ runner.os }}
          # Not the folder dist/mojiscope, which the archive holds.
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/*.whl
            dist/*-setup.exe
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: files
      - name: Draft the release
        working-directory: files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "mojiscope ${GITHUB_REF_NAME#v}" \
            --notes "CHANGELOG.md has the changes, and docs/installing.md says which file to take." \
            ./* ../SHA256SUMS
