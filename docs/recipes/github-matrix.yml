# .github/workflows/plan.yml: plan each unit that the pull request affects.
name: plan
on: pull_request
permissions:
  contents: read
jobs:
  affected:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.affected.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      # Put tglint on the PATH here.
      - id: affected
        run: |
          matrix=$(tglint affected --fetch --base "origin/$GITHUB_BASE_REF" --format matrix)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"
  plan:
    needs: affected
    # GitHub fails on an empty matrix.
    if: fromJSON(needs.affected.outputs.matrix).include[0]
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.affected.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
      # Set up Terragrunt and its credentials here, and generate the stacks.
      - run: terragrunt plan --working-dir "$UNIT"
        env:
          UNIT: ${{ matrix.path }}
