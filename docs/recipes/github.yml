# .github/workflows/tglint.yml: annotate and sum up the pull request, and fail it on a new error.
name: tglint
on: pull_request
permissions:
  contents: read
jobs:
  tglint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/tglint@main
