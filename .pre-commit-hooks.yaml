# No file filter: a unit can read any file, and one that no unit reads passes silently.
# always_run catches a commit that only deletes; verbose shows warnings when the commit goes through.
# Without stages, always_run would also run the hook at commit-msg and post-checkout. Their names need pre-commit 3.2.
- id: tglint
  name: tglint
  description: Find Terragrunt units that only work on the second apply
  language: golang
  entry: tglint --changed
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
  verbose: true

- id: tglint-system
  name: tglint
  description: The same, with the tglint that is on PATH
  language: system
  entry: tglint --changed
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
  verbose: true
