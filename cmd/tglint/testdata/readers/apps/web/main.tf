variable "db_host" {}
