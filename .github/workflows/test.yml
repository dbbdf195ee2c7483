name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions: {}

concurrency:
  # With the workflow's name, so that a push to main does not cancel a release's tests.
  group: test-${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

# The Python and the platforms are those of release.yml. A test keeps the two files in step.
env:
  PYTHON_VERSION: 3.13.18
  UV_VERSION: 0.13.15
  UV_MANAGED_PYTHON: "1"

jobs:
  shipped:
    name: ${{ matrix.target }}, the Python that the release ships
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-amd64, runner: ubuntu-24.04, python: linux-x86_64-gnu, wheels: x86_64-manylinux_2_28 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm, python: linux-aarch64-gnu, wheels: aarch64-manylinux_2_28 }
          - { target: darwin-amd64, runner: macos-15-intel, python: macos-x86_64-none, wheels: x86_64-apple-darwin }
          - { target: darwin-arm64, runner: macos-15, python: macos-aarch64-none, wheels: aarch64-apple-darwin }
          - { target: windows-amd64, runner: windows-2025, python: windows-x86_64-none, wheels: x86_64-pc-windows-msvc }
          - { target: windows-arm64, runner: windows-11-arm, python: windows-aarch64-none, wheels: aarch64-pc-windows-msvc }
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@11f9893b081a58869d3b5fccaea48c9e9e46f990 # v8.3.2
        with:
          version: ${{ env.UV_VERSION }}
          python-version: cpython-${{ env.PYTHON_VERSION }}-${{ matrix.python }}
          activate-environment: true
          enable-cache: false
      - name: Install the release's dependencies, and the test tools beside them
        env:
          WHEELS: ${{ matrix.wheels }}
        run: |
          uv pip install --require-hashes --only-binary :all: --python-platform "$WHEELS" -r release/constraints.txt
          uv pip install --only-binary :all: -c release/constraints.txt -r pyproject.toml --extra dev pip
          uv pip install --no-deps --no-build-isolation .
      - name: Tests
        run: python -m pytest --numprocesses=auto

  oldest:
    name: Python 3.11, as in a fresh clone
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.11"
      - name: Tests
        run: python -m release test
      - name: Style, types and the direction of imports
        run: |
          .venv/bin/ruff format --check
          .venv/bin/ruff check
          .venv/bin/mypy
          .venv/bin/lint-imports
          .venv/bin/mypy --platform win32 installer
