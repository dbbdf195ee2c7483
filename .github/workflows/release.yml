name: Release
run-name: ${{ github.event_name == 'push' && 'Release' || 'Dry run' }} of ${{ github.ref_name }}

on:
  push:
    tags: ["v*"]
  # A dry run: it builds, tests, verifies and assembles, but signs and publishes nothing.
  workflow_dispatch:

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

env:
  PYTHON_VERSION: 3.13.18
  UV_VERSION: 0.13.15
  # A standalone Python, which needs an older glibc than the runner's own.
  UV_MANAGED_PYTHON: "1"
  # Only a public repository on github.com is attested by the public Sigstore. Others release by checksum.
  RELEASE_SIGNED: ${{ github.server_url == 'https://github.com' && !github.event.repository.private }}
  RELEASE_TO_PYPI: ${{ vars.PUBLISH_PYPI == 'true' }}

jobs:
  tag:
    name: Check the tag and the changelog
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check them
        env:
          # A dry run has no tag, and checks the version's notes alone.
          TAG: ${{ github.event_name == 'push' && github.ref_name || '' }}
        run: python3 -m release check-tag ${TAG:+"$TAG"}

  test:
    name: Test
    needs: tag
    # actionlint rejects the newer `$/` form.
    uses: ./.github/workflows/test.yml # zizmor: ignore[self-repository]
    permissions:
      contents: read

  build:
    name: Build ${{ matrix.target }}
    needs: tag
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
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
      - name: Install the pinned dependencies
        env:
          WHEELS: ${{ matrix.wheels }}
        run: |
          uv pip install --require-hashes --only-binary :all: --python-platform "$WHEELS" -r release/constraints.txt
          uv pip install --no-deps --no-build-isolation .
      - name: Build twice, to the same bytes
        run: |
          python -m release build --out dist --glibc 2.28 --publishable
          python -m release build --out build/again
          diff dist/checksums.txt build/again/checksums.txt
      - name: Install the archive and edit a file over MCP
        run: python -m release verify dist
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: archive-${{ matrix.target }}
          path: dist/better-edit-tools-${{ matrix.target }}.tar.gz
          if-no-files-found: error

  assemble:
    name: Assemble
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@11f9893b081a58869d3b5fccaea48c9e9e46f990 # v8.3.2
        with:
          version: ${{ env.UV_VERSION }}
          python-version: ${{ env.PYTHON_VERSION }}
          activate-environment: true
          enable-cache: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: archive-*
          merge-multiple: true
          path: dist/assets
      - name: Add the channels, scripts, checksums and notes
        run: |
          uv pip install --require-hashes --only-binary :all: -r release/constraints.txt
          uv pip install --no-deps --no-build-isolation .
          python -m release assemble dist/assets
          python -m release notes > dist/notes.md
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: release
          path: dist
          if-no-files-found: error

  # The jobs that can sign or publish run none of the project's code or dependencies.
  attest:
    name: Attest
    # Every later job needs this one, so a dry run ends here, even one that is started on a tag.
    if: github.event_name == 'push'
    needs: [test, assemble]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write # Signs the attestation.
      attestations: write # Stores the attestation.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - uses: actions/attest@508db95dd578ae2727ebd6217d5ba78e4fbda05d # v4.2.1
        id: attest
        if: env.RELEASE_SIGNED == 'true'
        with:
          subject-path: assets/*
      - name: Give the bundle its name in the release
        if: env.RELEASE_SIGNED == 'true'
        env:
          BUNDLE: ${{ steps.attest.outputs.bundle-path }}
        run: cp "$BUNDLE" attestation.sigstore.json
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: env.RELEASE_SIGNED == 'true'
        with:
          name: attestation
          path: attestation.sigstore.json
          if-no-files-found: error

  check:
    name: Check the attestation
    needs: attest
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@11f9893b081a58869d3b5fccaea48c9e9e46f990 # v8.3.2
        with:
          version: ${{ env.UV_VERSION }}
          python-version: ${{ env.PYTHON_VERSION }}
          activate-environment: true
          enable-cache: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        if: env.RELEASE_SIGNED == 'true'
        with:
          name: attestation
          path: dist/assets
      - name: Install the release by its attestation, with the code being released
        if: env.RELEASE_SIGNED == 'true'
        run: |
          uv pip install --require-hashes --only-binary :all: -r release/constraints.txt
          uv pip install --no-deps --no-build-isolation .
          python -m release check-attestation dist/assets "$GITHUB_REPOSITORY"

  publish:
    name: Publish
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # Creates the release.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        if: env.RELEASE_SIGNED == 'true'
        with:
          name: attestation
          path: assets
      - name: Upload to a draft, then publish it
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # A tag such as v1.0.0rc1 must not become what `install` takes as latest.
          prerelease=true
          if [[ $GITHUB_REF_NAME =~ ^v[0-9.]+(post[0-9]+)?$ ]]; then prerelease=false; fi
          gh release create "$GITHUB_REF_NAME" assets/* --draft --verify-tag \
            --prerelease="$prerelease" --title "$GITHUB_REF_NAME" --notes-file notes.md
          gh release edit "$GITHUB_REF_NAME" --draft=false

  pypi:
    name: Publish to PyPI
    needs: publish
    if: vars.PUBLISH_PYPI == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write # Trusted publishing, so there is no token to keep.
    steps:
      - uses: astral-sh/setup-uv@11f9893b081a58869d3b5fccaea48c9e9e46f990 # v8.3.2
        with:
          version: ${{ env.UV_VERSION }}
          enable-cache: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - name: Upload the sdist and the wheel
        run: uv publish --trusted-publishing always assets/better_edit_tools-*

  registry:
    name: Publish to the MCP registry
    # After PyPI, where that is on, because the registry looks the package up.
    needs: [publish, pypi]
    if: >-
      !cancelled() && vars.PUBLISH_MCP_REGISTRY == 'true' &&
      needs.publish.result == 'success' && needs.pypi.result != 'failure'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write # Proves to the registry who owns the name.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - name: Validate and publish server.json
        working-directory: assets
        run: |
          GOBIN=$RUNNER_TEMP go install github.com/modelcontextprotocol/registry/cmd/publisher@v1.8.7
          "$RUNNER_TEMP/publisher" validate server.json
          "$RUNNER_TEMP/publisher" login github-oidc
          "$RUNNER_TEMP/publisher" publish server.json
