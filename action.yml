name: tglint
description: Find Terragrunt units that only work on the second apply
branding:
  icon: check-circle
  color: blue

inputs:
  args:
    description: Further flags and paths, separated by blanks
    default: ""
  working-directory:
    description: Where tglint runs
    default: .
  sarif-file:
    description: If set, a SARIF log is written there too. A relative path starts at the workspace, as it does for upload-sarif
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - name: Build tglint
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/tglint" ./cmd/tglint
      env:
        GOTOOLCHAIN: auto
    - name: Run tglint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TGLINT_ARGS: ${{ inputs.args }}
        TGLINT_SARIF: ${{ inputs.sarif-file }}
      run: |
        read -r -a args <<<"$TGLINT_ARGS"
        if [[ -n $TGLINT_SARIF ]]; then
          "$RUNNER_TEMP/tglint" "${args[@]}" --format sarif --fail-on none |
            (cd "$GITHUB_WORKSPACE" && mkdir -p -- "$(dirname -- "$TGLINT_SARIF")" && cat >"$TGLINT_SARIF")
        fi
        "$RUNNER_TEMP/tglint" "${args[@]}" --format github
