include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//app"
}

dependencies {
  paths = ["../vpc"]
}

locals {
  vpc = jsondecode(run_cmd("terragrunt", "output", "-json", "--working-dir", "../vpc"))
}

inputs = {
  vpc_id = try(local.vpc.id.value, null)
}
