name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  PYTHON: "3.11"

jobs:
  # Every check, with Spyder, JupyterLab and a browser. Their tests drive an X server, so this is Linux only.
  all-checks:
    runs-on: ubuntu-24.04
    container:
      image: python:3.11-bookworm # Debian, whose packages tools/system.py names
      options: --privileged --init # bubblewrap makes namespaces
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.PYTHON }}
      - run: pipx run build
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl

  # That wheel on each system, with each Python.
  versions:
    needs: wheel
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.PYTHON }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v4
        with:
          name: wheel
          path: dist
      - name: Install bubblewrap, and let it make namespaces
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install filelock uv
      - run: python -m tests.versions.matrix --wheel dist/*.whl | tee -a "$GITHUB_STEP_SUMMARY"
