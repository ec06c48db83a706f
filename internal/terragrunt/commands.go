package terragrunt

// CommandsBesideApply is every other name that mock_outputs_allowed_terraform_commands is compared with.
// Terragrunt's own commands go by their last word, as in `info print` and `backend bootstrap`.
var CommandsBesideApply = []string{
	"init", "validate", "plan", "show", "destroy", "output", "providers", "refresh", "state", "import", "console",
	"graph", "get", "fmt", "test", "query", "taint", "untaint", "workspace", "force-unlock", "login", "logout", "metadata",
	"version", "exec", "print", "bootstrap", "migrate", "delete", "terragrunt-info", "validate-inputs",
}
