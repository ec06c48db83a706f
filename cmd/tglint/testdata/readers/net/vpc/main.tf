output "id" {
  value = "vpc-1"
}

output "subnets" {
  value = ["a", "b"]
}

output "cidr" {
  value = "10.0.0.0/16"
}

terraform {
  backend "s3" {}
}
