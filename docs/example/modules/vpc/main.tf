variable "cidr" { type = string }
variable "tags" { type = map(string) }

resource "aws_vpc" "main" {
  cidr_block = var.cidr
  tags       = var.tags
}

output "id" { value = aws_vpc.main.id }
