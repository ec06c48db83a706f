# .pre-commit-config.yaml
repos:
  - repo: https://github.com/OWNER/tglint
    rev: REVISION
    hooks:
      - id: tglint
