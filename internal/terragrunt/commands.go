package terragrunt

import "cmp"

// Command is an OpenTofu command that the user has Terragrunt run. The zero value is apply.
type Command string

// The commands that tglint tells apart.
const (
	Apply    Command = ""
	Plan     Command = "plan"
	Destroy  Command = "destroy"
	Validate Command = "validate"
)

// CommandNamed is the inverse of String.
func CommandNamed(name string) Command {
	if name == Apply.String() {
		return Apply
	}
	return Command(name)
}

func (c Command) String() string { return cmp.Or(string(c), "apply") }

// CommandsBesideApply is every other name that mock_outputs_allowed_terraform_commands is compared with.
// Terragrunt's own commands go by their last word, as in `info print` and `backend bootstrap`.
var CommandsBesideApply = []string{
	"init", "validate", "plan", "show", "destroy", "output", "providers", "refresh", "state", "import", "console",
	"graph", "get", "fmt", "test", "query", "taint", "untaint", "workspace", "force-unlock", "login", "logout", "metadata",
	"version", "exec", "print", "bootstrap", "migrate", "delete", "terragrunt-info", "validate-inputs",
}
