include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//db"
}

dependency "vpc" {
  config_path  = "../vpc"
  mock_outputs = { id = "" }
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
}
