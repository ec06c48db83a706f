locals {
  cidr      = "10.0.0.0/16"
  disk_size = 100
}
