version: "2"

run:
  build-tags: [real, bench]
  timeout: 15m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - nilerr
    - revive
    - thelper
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 26
    thelper:
      tb:
        name: false
    depguard:
      rules:
        rules-do-no-io:
          files: ["**/rules/*.go", "!$test"]
          deny:
            - pkg: os
              desc: rules read facts, and touch no file
        only-fetch-reaches-out:
          files: ["!$test", "!**/internal/fetch/*.go", "!**/internal/fetchtest/*.go", "!**/internal/realtools/*.go"]
          deny:
            - pkg: os/exec
              desc: linting starts no process
            - pkg: net/http
              desc: linting opens no connection

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
