variable "vpc_id" {}
variable "subnet" {}

output "host" {
  value = "db.internal"
}
