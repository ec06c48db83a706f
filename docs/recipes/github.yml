# .github/workflows/tglint.yml: annotate the pull request, and fail it on an error.
name: tglint
on: pull_request
permissions:
  contents: read
jobs:
  tglint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/tglint@main
