dependency "vpc" {
  config_path = "../../net/vpc"
}

inputs = {
  vpc_id = dependency.vpc.outputs.id
  subnet = dependency.vpc.outputs.subnets[0]
}
