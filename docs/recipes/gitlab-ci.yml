# .gitlab-ci.yml. TGLINT_REPOSITORY is the git URL that you take tglint from.
tglint:
  image: golang:1.26
  before_script:
    - git clone --depth 1 "$TGLINT_REPOSITORY" /opt/tglint
    - go -C /opt/tglint install ./cmd/tglint
  script:
    - tglint --format gitlab --fail-on none > gl-code-quality-report.json
    - tglint
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
