# .gitlab-ci.yml. TGLINT_REPOSITORY is the git URL that you take tglint from.
tglint:
  image: golang:1.26
  before_script:
    - git clone --depth 1 "$TGLINT_REPOSITORY" /opt/tglint
    - go -C /opt/tglint install ./cmd/tglint
  script:
    # GitLab keeps only paths in the checkout, and tglint looks for no units in a folder of this name.
    - export XDG_CACHE_HOME="$CI_PROJECT_DIR/.terragrunt-cache"
    - tglint fetch || echo "Some reads go unchecked."
    - tglint --format gitlab --fail-on none > gl-code-quality-report.json
    - tglint
  cache:
    key: tglint-sources
    paths: [.terragrunt-cache/tglint]
    when: always
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
