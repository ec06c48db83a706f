variable "vpc_id" { type = string }
variable "tags" { type = map(string) }

resource "aws_security_group" "app" {
  vpc_id = var.vpc_id
  tags   = var.tags
}
