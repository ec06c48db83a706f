# .gitlab-ci.yml. TGLINT_REPOSITORY is the git URL that you take tglint from.
tglint:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 "$TGLINT_REPOSITORY" /opt/tglint
    - go -C /opt/tglint install ./cmd/tglint
  script:
    # GitLab keeps only paths in the checkout, and tglint looks for no units in a folder of this name.
    - export XDG_CACHE_HOME="$CI_PROJECT_DIR/.terragrunt-cache"
    # Only a merge request has a base. In a merged results pipeline it is the target's tip.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - tglint fetch ${base:+--base "$base"} || echo "Some reads go unchecked."
    # GitLab compares this report with the target's by itself.
    - tglint --format gitlab --fail-on none > gl-code-quality-report.json
    - tglint ${base:+--base "$base"} --format markdown --fail-on none > tglint.md
    - tglint ${base:+--base "$base"}
  cache:
    key: tglint-sources
    paths: [.terragrunt-cache/tglint]
    when: always
  artifacts:
    when: always
    expose_as: tglint summary
    paths: [tglint.md]
    reports:
      codequality: gl-code-quality-report.json
