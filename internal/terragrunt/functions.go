package terragrunt

// Functions holds the functions that read a config's place or the world, and those that came late,
// each with the first release that has it. Up to 0.23, that is left at zero.
var Functions = map[string]Change{
	"find_in_parent_folders": {}, "path_relative_to_include": {}, "path_relative_from_include": {}, "get_env": {}, "run_cmd": {},
	"read_terragrunt_config": {}, "get_terragrunt_dir": {}, "get_parent_terragrunt_dir": {}, "get_platform": {},
	"get_terraform_command": {}, "get_terraform_cli_args": {}, "sops_decrypt_file": {},
	"get_aws_account_id": {}, "get_aws_caller_identity_arn": {}, "get_aws_caller_identity_user_id": {},
	"get_terraform_commands_that_need_vars": {}, "get_terraform_commands_that_need_locking": {},
	"get_terraform_commands_that_need_input": {}, "get_terraform_commands_that_need_parallelism": {},

	"get_terragrunt_source_cli_flag": {0, 28, 16},
	"get_original_terragrunt_dir":    {0, 28, 21},
	"get_path_from_repo_root":        {0, 35, 19},
	"get_path_to_repo_root":          {0, 35, 19},
	"get_repo_root":                  {0, 36, 3},
	"startswith":                     {0, 40, 0},
	"endswith":                       {0, 40, 0},
	"timecmp":                        {0, 45, 13},
	"strcontains":                    {0, 48, 0},
	"get_default_retryable_errors":   {0, 51, 4},
	"read_tfvars_file":               {0, 52, 5},
	"get_working_dir":                {0, 53, 4},
	"mark_as_read":                   {0, 68, 13},
	"get_aws_account_alias":          {0, 69, 7},
	"constraint_check":               {0, 81, 0},
	"mark_glob_as_read":              {1, 0, 3},
	"deep_merge":                     {1, 0, 6},

	// From Terraform 0.15, which Terragrunt embeds. Older releases embed one in which list and map still work.
	"abspath": {}, "pathexpand": {}, "file": {}, "fileexists": {}, "fileset": {}, "filebase64": {}, "templatefile": {},
	"filemd5": {}, "filesha1": {}, "filesha256": {}, "filesha512": {}, "filebase64sha256": {}, "filebase64sha512": {},
	"list": {}, "map": {},
}

// RenamedFunctions gives today's name for those that went in 0.19.
var RenamedFunctions = map[string]string{"get_tfvars_dir": "get_terragrunt_dir", "get_parent_tfvars_dir": "get_parent_terragrunt_dir"}
