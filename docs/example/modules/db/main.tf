variable "vpc_id" { type = string }
variable "disk_size" { type = number }
variable "tags" { type = map(string) }

resource "aws_security_group" "db" {
  vpc_id = var.vpc_id
}

resource "aws_db_instance" "main" {
  engine                 = "postgres"
  instance_class         = "db.t4g.small"
  allocated_storage      = var.disk_size
  vpc_security_group_ids = [aws_security_group.db.id]
  tags                   = var.tags
}
