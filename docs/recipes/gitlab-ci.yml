# .gitlab-ci.yml. Set TGLINT_RELEASE to a version, and TGLINT_RELEASE_URL to the folder that holds its archives.
# With no release, tglint is compiled from the git URL in TGLINT_REPOSITORY.
tglint:
  image: $TGLINT_IMAGE
  rules:
    # A release needs no Go.
    - if: $TGLINT_RELEASE && ($CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH)
      variables:
        TGLINT_IMAGE: buildpack-deps:scm
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    TGLINT_IMAGE: golang:1.26
  before_script:
    - |
      bin=$(mktemp -d)
      if [ -n "$TGLINT_RELEASE" ]; then
        url=${TGLINT_RELEASE_URL:?must name the folder that holds the release}
        archive=tglint_${TGLINT_RELEASE#v}_linux_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz
        for file in checksums.txt "$archive"; do
          curl -fsSL --retry 3 -o "$bin/$file" "${url%/}/$file" || { echo "$file cannot be downloaded."; exit 1; }
        done
        tr -d '\r*' <"$bin/checksums.txt" | awk -v name="$archive" '$2 == name { print $1 "  " $2 }' | (cd "$bin" && sha256sum -c) ||
          { echo "The checksum of $archive is wrong or missing."; exit 1; }
        tar -xzf "$bin/$archive" -C "$bin" tglint
      else
        git clone --depth 1 "$TGLINT_REPOSITORY" "$bin/source"
        go -C "$bin/source" build -o "$bin/tglint" ./cmd/tglint
      fi
      export PATH="$bin:$PATH"
  script:
    # GitLab keeps only paths in the checkout, and tglint looks for no units in a folder of this name.
    - export XDG_CACHE_HOME="$CI_PROJECT_DIR/.terragrunt-cache"
    # Only a merge request has a base. In a merged results pipeline it is the target's tip.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - tglint fetch ${base:+--base "$base"} || echo "Some reads go unchecked."
    # GitLab compares this report with the target's by itself.
    - tglint ${base:+--trusted-ref "$base"} --format gitlab --fail-on none > gl-code-quality-report.json
    - tglint ${base:+--base "$base"} --format markdown --fail-on none > tglint.md
    - tglint ${base:+--base "$base"}
  cache:
    key: tglint-sources
    paths: [.terragrunt-cache/tglint/sources]
    when: always
  artifacts:
    when: always
    expose_as: tglint summary
    paths: [tglint.md]
    reports:
      codequality: gl-code-quality-report.json
