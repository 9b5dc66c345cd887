# Checks every change, and publishes main. In the repository's settings, set the source of Pages
# to GitHub Actions. The site's address is the one that Pages reports, or the variable SITE_URL.
name: Site

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, since a new release of a dependency can break an old commit
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: python:3.15-bookworm # Debian, for its builds of the three browsers
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # The steps run as root. Git refuses another user's checkout, and Firefox another's home.
      - run: chown -R root:root . "$HOME"
      - run: .ci/run

  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
      - run: make check-newest
        env:
          PINS: ${{ github.event_name == 'schedule' && '/dev/null' || '' }}

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    needs: [check, newest]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/configure-pages@v6
        id: pages
      - run: make build
        env:
          SITE_URL: ${{ vars.SITE_URL || steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/deploy-pages@v5
        id: deploy
