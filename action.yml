name: tglint
description: Find Terragrunt units that only work on the second apply
branding:
  icon: check-circle
  color: blue

inputs:
  args:
    description: Further flags and paths, separated by blanks or line breaks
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
  base:
    description: What is taken as applied, so that only new findings count. With auto it is the target of the pull request or merge queue; none lints the tree as a whole; anything else is a ref
    default: auto
  release:
    description: The release to download and verify, such as 1.2.3. With auto it is the action's own ref, if that is a release tag, and otherwise tglint is compiled; none always compiles
    default: auto
  release-url:
    description: The folder that holds the release's archives and checksums.txt, if not the release of the action's own repository
    default: ""

runs:
  using: composite
  steps:
    - name: Download tglint
      id: download
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/tools/download"
      env:
        TGLINT_RELEASE: ${{ inputs.release }}
        TGLINT_RELEASE_URL: ${{ inputs.release-url }}
        TGLINT_ACTION_REF: ${{ github.action_ref }}
        TGLINT_ACTION_REPOSITORY: ${{ github.action_repository }}
    - uses: actions/setup-go@v7
      if: steps.download.outputs.compile == 'true'
      with:
        go-version: "1.26"
        cache: false
    - name: Build tglint
      if: steps.download.outputs.compile == 'true'
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/tglint" ./cmd/tglint
      env:
        GOTOOLCHAIN: auto
    # A saved cache never changes, so the key follows the configs, and the latest cache serves as a start.
    - name: Keep the remote modules between runs
      if: inputs.fetch == 'true'
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/tglint-cache/tglint/sources
        key: tglint-sources-${{ runner.os }}-${{ inputs.working-directory }}-${{ hashFiles('**/*.hcl', '**/*.tf') }}
        restore-keys: tglint-sources-${{ runner.os }}-${{ inputs.working-directory }}-
    - name: Run tglint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TGLINT_ARGS: ${{ inputs.args }}
        TGLINT_SARIF: ${{ inputs.sarif-file }}
        TGLINT_FETCH: ${{ inputs.fetch }}
        TGLINT_BASE: ${{ inputs.base }}
        TGLINT_EVENT_BASE: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
      run: |
        read -r -a args <<<"${TGLINT_ARGS//[$'\r\n']/ }"
        if [[ $TGLINT_FETCH == true ]]; then
          export XDG_CACHE_HOME="$RUNNER_TEMP/tglint-cache"
        fi

        # Prints the merge base of a ref and HEAD, and fetches as much history as that takes.
        merge_base() {
          local ref=$1 more tip
          export GIT_TERMINAL_PROMPT=0
          git merge-base -- "$ref" HEAD 2>/dev/null && return
          for more in --deepen=100 --unshallow; do
            if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
              git fetch --quiet --no-tags --no-recurse-submodules "$more" origin "$(git rev-parse HEAD)" || return
              git merge-base -- "$ref" HEAD 2>/dev/null && return
            fi
            tip=$ref
            [[ $ref == origin/* ]] && tip=refs/heads/${ref#origin/}
            git fetch --quiet --no-tags --no-recurse-submodules -- origin "$tip" && git merge-base FETCH_HEAD HEAD && return
          done
          return 1
        }
        case $TGLINT_BASE in
          auto) ref=$TGLINT_EVENT_BASE ;;
          none | false) ref= ;;
          *) ref=$TGLINT_BASE ;;
        esac
        for arg in "${args[@]}"; do
          case $arg in --base | --base=* | --write-baseline*) ref= ;; esac
        done
        base=() trust=() remark=
        if [[ -n $ref ]]; then
          # tglint cannot read every clone that git can, such as a partial one.
          if commit=$(merge_base "$ref") && { "$RUNNER_TEMP/tglint" "${args[@]}" --base "$commit" --format json >/dev/null || (($? == 1)); }; then
            base=(--base "$commit") trust=(--trusted-ref "$commit")
          else
            # The change may be why the base cannot be read, so its settings must not grant access now.
            base=(--trusted-ref none) trust=(--trusted-ref none)
            remark="The base could not be read, so the tree is linted as a whole, old findings count too, and nothing is fetched or read outside the checkout. Check out with fetch-depth: 0 and no filter, or set base: none."
            echo "::warning title=tglint::$remark"
          fi
        fi

        if [[ $TGLINT_FETCH == true ]]; then
          # The flag, unlike the command, goes with all that args may hold.
          "$RUNNER_TEMP/tglint" "${args[@]}" "${base[@]}" --fetch --format json >/dev/null || (($? == 1)) ||
            echo "::warning title=tglint::Not every remote source could be fetched, so some reads go unchecked. The log says which."
        fi
        # Code scanning compares logs by itself, and would take the findings of the base for fixed.
        if [[ -n $TGLINT_SARIF ]]; then
          "$RUNNER_TEMP/tglint" "${args[@]}" "${trust[@]}" --format sarif --fail-on none |
            (cd "$GITHUB_WORKSPACE" && mkdir -p -- "$(dirname -- "$TGLINT_SARIF")" && cat >"$TGLINT_SARIF")
        fi
        if [[ -n $GITHUB_STEP_SUMMARY ]]; then
          # The last run gives the messages and the status.
          "$RUNNER_TEMP/tglint" "${args[@]}" "${base[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
          [[ -z $remark ]] || printf '\n%s\n' "$remark" >>"$GITHUB_STEP_SUMMARY"
        fi
        "$RUNNER_TEMP/tglint" "${args[@]}" "${base[@]}" --format github
