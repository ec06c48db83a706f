variable "network" {}
