# No file filter: a unit can read any file, and one that no unit reads passes silently.
# always_run catches a commit that only deletes; verbose shows warnings when the commit goes through.
- id: tglint
  name: tglint
  description: Find Terragrunt units that only work on the second apply
  language: golang
  entry: tglint --changed
  require_serial: true
  always_run: true
  verbose: true

- id: tglint-system
  name: tglint
  description: The same, with the tglint that is on PATH
  language: system
  entry: tglint --changed
  require_serial: true
  always_run: true
  verbose: true
