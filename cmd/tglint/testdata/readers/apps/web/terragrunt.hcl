dependency "db" {
  config_path = "../db"
}

inputs = {
  db_host = dependency.db.outputs.host
}
