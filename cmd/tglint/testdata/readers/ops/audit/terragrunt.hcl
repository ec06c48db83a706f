inputs = {
  network = run_cmd("terragrunt", "output", "-raw", "id", "--working-dir", "../../net/vpc")
}
