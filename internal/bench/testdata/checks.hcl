# Ten checks that the tree of tools/gen-monorepo passes.

check "prod-avoids-dev" {
  paths         = ["live/*/*/prod"]
  condition     = alltrue([for d in unit.dependencies : !strcontains(d.path, "/dev/")])
  error_message = "${unit.path} depends on dev"
}

check "pinned-source" {
  condition = (
    unit.source == null ||
    !can(regex("::|://|^git@|^[\\w-]+\\.[\\w.-]+/", unit.source.address)) ||
    can(regex("v?\\d+\\.\\d+\\.\\d+|^[0-9a-f]{40}$", unit.source.ref))
  )
  error_message = "${unit.source.address} is not pinned"
}

check "has-company" {
  condition     = try(unit.inputs.tags.Company, "") != ""
  error_message = "${unit.path} has no Company tag"
}

check "known-region" {
  condition     = can(regex("^[a-z]{2}-[a-z]+-\\d$", unit.inputs.region))
  error_message = "${unit.inputs.region} is no region"
}

check "no-open-rules" {
  condition     = alltrue([for rule in try(unit.inputs.rules, []) : rule.cidr != "0.0.0.0/0"])
  error_message = "${unit.path} is open to the world"
}

check "prod-has-replicas" {
  paths         = ["live/*/*/prod"]
  condition     = try(unit.inputs.replicas, 3) >= 2
  error_message = "${unit.path} has one replica"
}

check "state-follows-path" {
  condition     = strcontains(unit.state.address, unit.path)
  error_message = "${unit.path} keeps its state at ${unit.state.address}"
}

check "few-dependencies" {
  condition     = length(unit.dependencies) <= 50
  error_message = "${unit.path} has too many dependencies"
}

check "tagged-resources" {
  condition     = alltrue([for r in unit.resources : can(r.arguments.input.tags.Environment) if r.type == "terraform_data"])
  error_message = "${unit.path} has a resource with no Environment tag"
}

check "one-version" {
  condition = unit.source == null || alltrue([
    for u in units : u.source.ref == unit.source.ref
    if u.source != null && dirname(u.path) == dirname(unit.path) && u.source.address == unit.source.address
  ])
  error_message = "${unit.path} is at another version than its neighbours"
}
