package terragrunt

// Function describes a function that a config can call.
type Function struct {
	Availability
	// Repeatable functions give the same result, and do nothing else, however often and whenever a config calls them.
	Repeatable bool
	// Commands is the result of a function that only lists commands.
	Commands []string
}

// Functions holds Terragrunt's own functions, and those of Terraform that read files or came late.
// The rest of Terraform's are in package eval, with their implementations.
var Functions = map[string]Function{
	"find_in_parent_folders":      {Repeatable: true},
	"path_relative_to_include":    {Repeatable: true},
	"path_relative_from_include":  {Repeatable: true},
	"get_terragrunt_dir":          {Repeatable: true},
	"get_parent_terragrunt_dir":   {Repeatable: true},
	"get_original_terragrunt_dir": {Repeatable: true, Availability: since(0, 28, 21)},
	"get_path_from_repo_root":     {Repeatable: true, Availability: since(0, 35, 19)},
	"get_path_to_repo_root":       {Repeatable: true, Availability: since(0, 35, 19)},
	"get_repo_root":               {Repeatable: true, Availability: since(0, 36, 3)},
	"get_working_dir":             {Availability: since(0, 53, 4)},

	"get_env":                        {Repeatable: true},
	"get_platform":                   {Repeatable: true},
	"get_terraform_command":          {},
	"get_terraform_cli_args":         {},
	"get_terragrunt_source_cli_flag": {Availability: since(0, 28, 16)},
	"get_default_retryable_errors":   {Availability: since(0, 51, 4)},
	"run_cmd":                        {},

	"get_aws_account_id":              {Repeatable: true},
	"get_aws_account_alias":           {Availability: since(0, 69, 7)},
	"get_aws_caller_identity_arn":     {},
	"get_aws_caller_identity_user_id": {},

	"get_terraform_commands_that_need_vars":        {Commands: []string{"apply", "console", "destroy", "import", "plan", "push", "refresh"}},
	"get_terraform_commands_that_need_locking":     {Commands: []string{"apply", "destroy", "import", "plan", "refresh", "taint", "untaint"}},
	"get_terraform_commands_that_need_input":       {Commands: []string{"apply", "import", "init", "plan", "refresh"}},
	"get_terraform_commands_that_need_parallelism": {Commands: []string{"apply", "plan", "destroy"}},

	"read_terragrunt_config": {},
	"sops_decrypt_file":      {},
	"read_tfvars_file":       {Availability: since(0, 52, 5)},
	"mark_as_read":           {Availability: since(0, 68, 13)},
	"mark_glob_as_read":      {Availability: since(1, 0, 3)},

	"startswith":       {Availability: since(0, 40, 0)},
	"endswith":         {Availability: since(0, 40, 0)},
	"timecmp":          {Availability: since(0, 45, 13)},
	"strcontains":      {Availability: since(0, 48, 0)},
	"constraint_check": {Availability: since(0, 81, 0)},
	"deep_merge":       {Availability: Availability{Since: Change{1, 0, 6}, Experiment: "deep-merge"}},

	// From Terraform 0.15, which Terragrunt embeds. Older releases embed one in which list and map still work.
	"abspath": {}, "pathexpand": {}, "file": {}, "fileexists": {}, "fileset": {}, "filebase64": {}, "templatefile": {},
	"filemd5": {}, "filesha1": {}, "filesha256": {}, "filesha512": {}, "filebase64sha256": {}, "filebase64sha512": {},
	"list": {}, "map": {},
}

// RenamedFunctions gives today's name for those that went in 0.19.
var RenamedFunctions = map[string]string{"get_tfvars_dir": "get_terragrunt_dir", "get_parent_tfvars_dir": "get_parent_terragrunt_dir"}
