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
  fetch:
    description: Whether to download the remote modules first. One that cannot be had is a warning
    default: "true"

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
    # A saved cache never changes, so the key follows the configs, and the latest cache serves as a start.
    - name: Keep the remote modules between runs
      if: inputs.fetch == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/tglint-cache
        key: tglint-sources-${{ runner.os }}-${{ inputs.working-directory }}-${{ hashFiles('**/*.hcl', '**/*.tf') }}
        restore-keys: tglint-sources-${{ runner.os }}-${{ inputs.working-directory }}-
    - name: Run tglint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TGLINT_ARGS: ${{ inputs.args }}
        TGLINT_SARIF: ${{ inputs.sarif-file }}
        TGLINT_FETCH: ${{ inputs.fetch }}
      run: |
        read -r -a args <<<"$TGLINT_ARGS"
        if [[ $TGLINT_FETCH == true ]]; then
          export XDG_CACHE_HOME="$RUNNER_TEMP/tglint-cache"
          # The flag, unlike the command, goes with all that args may hold.
          "$RUNNER_TEMP/tglint" "${args[@]}" --fetch --format json >/dev/null || (($? == 1)) ||
            echo "::warning title=tglint::Not every remote source could be fetched, so some reads go unchecked. The log says which."
        fi
        if [[ -n $TGLINT_SARIF ]]; then
          "$RUNNER_TEMP/tglint" "${args[@]}" --format sarif --fail-on none |
            (cd "$GITHUB_WORKSPACE" && mkdir -p -- "$(dirname -- "$TGLINT_SARIF")" && cat >"$TGLINT_SARIF")
        fi
        "$RUNNER_TEMP/tglint" "${args[@]}" --format github
