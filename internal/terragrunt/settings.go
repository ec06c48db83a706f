package terragrunt

// Setting is an argument or a block, in a type of block or in "" for the top of a config.
type Setting struct{ Block, Name string }

// LateSettings are those that older releases refuse. Each release was found by bisecting Terragrunt's tags for the field.
var LateSettings = map[Setting]Availability{
	{"terraform", "include_in_copy"}:          {Since: Change{0, 35, 14}},
	{"terraform", "error_hook"}:               {Since: Change{0, 35, 20}},
	{"dependency", "enabled"}:                 {Since: Change{0, 50, 17}},
	{"", "catalog"}:                           {Since: Change{0, 54, 5}},
	{"generate", "if_disabled"}:               {Since: Change{0, 58, 1}},
	{"", "iam_web_identity_token"}:            {Since: Change{0, 59, 3}},
	{"", "engine"}:                            {Since: Change{0, 62, 0}},
	{"terraform", "copy_terraform_lock_file"}: {Since: Change{0, 67, 11}},
	{"", "feature"}:                           {Since: Change{0, 68, 9}},
	{"", "exclude"}:                           {Since: Change{0, 68, 16}},
	{"", "errors"}:                            {Since: Change{0, 69, 6}},
	{"terraform", "exclude_from_copy"}:        {Since: Change{0, 71, 4}},
	{"before_hook", "if"}:                     {Since: Change{0, 73, 10}},
	{"after_hook", "if"}:                      {Since: Change{0, 73, 10}},
	{"exclude", "no_run"}:                     {Since: Change{0, 84, 0}},
	{"terraform", "mutable"}:                  {Since: Change{1, 0, 5}},
	{"generate", "hcl_fmt"}:                   {Since: Change{1, 0, 8}},
	{"terraform", "version"}:                  {Since: Change{1, 1, 1}, Experiment: "version-attribute"},
	{"generate", "mutable"}:                   {Since: Change{1, 1, 3}, Experiment: "mutable-generate"},
	{"dependency", "expansion"}:               {Since: Change{1, 1, 3}, Experiment: "block-iteration"},
}

// ExperimentalFunctions gives the experiment that each needs.
var ExperimentalFunctions = map[string]string{"deep_merge": "deep-merge"}
