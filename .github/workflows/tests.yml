name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check, with a real Blender window
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: sudo --set-home env CI=true "PATH=$PATH" bash .ci/run

  systems:
    name: ${{ matrix.platform }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
        python: ["3.11", "3.13"] # Blender 4.5 and 5.2
        include:
          - { os: ubuntu-24.04, platform: linux-x64 }
          - { os: windows-2022, platform: windows-x64 }
          - { os: macos-14, platform: macos-arm64 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py demo
      - run: python run.py test -q -m "not window and not release"
      - run: python run.py build --platform ${{ matrix.platform }} --python ${{ matrix.python }}
      - uses: actions/upload-artifact@v4
        with:
          name: bishop-${{ matrix.platform }}-py${{ matrix.python }}
          path: |
            dist/*.zip
            bishop-demo.png
          compression-level: 0
