package terragrunt

// Config is the schema of terragrunt.hcl, and of the files that it includes or reads. It lists what any release
// accepts. The release that brought a setting was found by bisecting Terragrunt's tags for its field.
var Config = &Block{
	Arguments: []Argument{
		{Name: "inputs", Place: InInputs},
		{Name: "remote_state", Place: InRemoteState},
		{Name: "generate", Place: InGenerate},
		{Name: "download_dir", Place: AtRunTime},
		{Name: "iam_role", Place: InFlags},
		{Name: "iam_assume_role_duration", Place: AtRunTime},
		{Name: "iam_assume_role_session_name", Place: AtRunTime},
		{Name: "iam_web_identity_token", Place: InFlags, Availability: since(0, 59, 3)},
		{Name: "prevent_destroy", Place: InFlags},
		{Name: "terraform_binary", Place: InFlags},
		{Name: "terraform_version_constraint", Place: InFlags},
		{Name: "terragrunt_version_constraint", Place: InFlags},
		{Name: "skip", Place: InFlags, Availability: Availability{Removed: SkipRemoved}},
		{Name: "retryable_errors", Place: AtRunTime, Availability: Availability{Removed: SkipRemoved}},
		{Name: "retry_max_attempts", Place: AtRunTime, Availability: Availability{Removed: SkipRemoved}},
		{Name: "retry_sleep_interval_sec", Place: AtRunTime, Availability: Availability{Removed: SkipRemoved}},
	},
	Blocks: []*Block{
		catalogBlock,
		engineBlock,
		terraformBlock,
		remoteStateBlock,
		dependenciesBlock,
		dependencyBlock,
		featureBlock,
		excludeBlock,
		errorsBlock,
		generateBlock,
		localsBlock,
		includeBlock,
	},
}

// Stack is the schema of terragrunt.stack.hcl.
var Stack = &Block{Blocks: []*Block{localsBlock, includeBlock, unitBlock, stackBlock}}

// IncludedStack is the schema of a file that a stack includes, and of the autoinclude block of a stack block.
var IncludedStack = &Block{Blocks: []*Block{unitBlock, stackBlock}}

var catalogBlock = &Block{
	Name: "catalog", Single: true, Availability: since(0, 54, 5),
	Arguments: []Argument{
		{Name: "urls"},
		{Name: "default_template"},
		{Name: "no_shell"},
		{Name: "no_hooks"},
	},
}

var engineBlock = &Block{
	Name: "engine", Single: true, Place: AtRunTime, Availability: since(0, 62, 0),
	Arguments: []Argument{
		{Name: "source"},
		{Name: "version"},
		{Name: "type"},
		{Name: "meta"},
	},
}

var terraformBlock = &Block{
	Name: "terraform", Single: true, Place: AtRunTime,
	Arguments: []Argument{
		{Name: "source", Place: InSource},
		{Name: "version", Availability: Availability{Since: Change{1, 1, 1}, Experiment: "version-attribute"}},
		{Name: "update_source_with_cas"},
		{Name: "mutable", Availability: since(1, 0, 5)},
		{Name: "include_in_copy", Availability: since(0, 35, 14)},
		{Name: "exclude_from_copy", Availability: since(0, 71, 4)},
		{Name: "copy_terraform_lock_file", Availability: since(0, 67, 11)},
	},
	Blocks: []*Block{
		{
			Name: "extra_arguments", Label: RequiredLabel,
			Arguments: []Argument{
				{Name: "commands", Required: true},
				{Name: "arguments"},
				{Name: "env_vars"},
				{Name: "required_var_files"},
				{Name: "optional_var_files"},
			},
		},
		{Name: "before_hook", Label: RequiredLabel, Arguments: hookArguments},
		{Name: "after_hook", Label: RequiredLabel, Arguments: hookArguments},
		{
			Name: "error_hook", Label: RequiredLabel, Availability: since(0, 35, 20),
			Arguments: []Argument{
				{Name: "commands", Required: true},
				{Name: "execute", Required: true},
				{Name: "on_errors", Required: true},
				{Name: "suppress_stdout"},
				{Name: "working_dir"},
			},
		},
	},
}

var remoteStateBlock = &Block{
	Name: "remote_state", Single: true, Place: InRemoteState,
	Arguments: []Argument{
		{Name: "backend", Required: true},
		{Name: "config", Required: true},
		{Name: "generate"},
		{Name: "encryption"},
		{Name: "disable_init"},
		{Name: "disable_dependency_optimization"},
	},
}

var dependenciesBlock = &Block{
	Name: "dependencies", Single: true, Place: InDependencies,
	Arguments: []Argument{
		{Name: "paths", Required: true},
	},
}

var dependencyBlock = &Block{
	Name: "dependency", Label: RequiredLabel, Place: InDependency,
	Arguments: []Argument{
		{Name: "config_path", Required: true},
		{Name: "enabled", Availability: since(0, 50, 17)},
		{Name: "skip_outputs"},
		{Name: "mock_outputs"},
		{Name: "mock_outputs_allowed_terraform_commands"},
		{Name: "mock_outputs_merge_with_state"},
		{Name: "mock_outputs_merge_strategy_with_state"},
	},
	Blocks: []*Block{expansionBlock},
}

var featureBlock = &Block{
	Name: "feature", Label: RequiredLabel, Place: InFeature, Availability: since(0, 68, 9),
	Arguments: []Argument{
		{Name: "default", Required: true},
	},
}

var excludeBlock = &Block{
	Name: "exclude", Single: true, Place: InExclude, Availability: since(0, 68, 16),
	Arguments: []Argument{
		{Name: "if"},
		{Name: "actions"},
		{Name: "exclude_dependencies"},
		{Name: "no_run", Availability: since(0, 84, 0)},
	},
}

var errorsBlock = &Block{
	Name: "errors", Single: true, Place: InErrors, Availability: since(0, 69, 6),
	Blocks: []*Block{
		{
			Name: "retry", Label: RequiredLabel,
			Arguments: []Argument{
				{Name: "retryable_errors", Required: true},
				{Name: "max_attempts", Required: true},
				{Name: "sleep_interval_sec", Required: true},
			},
		},
		{
			Name: "ignore", Label: RequiredLabel,
			Arguments: []Argument{
				{Name: "ignorable_errors", Required: true},
				{Name: "message"},
				{Name: "signals"},
			},
		},
	},
}

var generateBlock = &Block{
	Name: "generate", Label: RequiredLabel, Place: InGenerate,
	Arguments: []Argument{
		{Name: "path", Required: true},
		{Name: "if_exists", Required: true},
		{Name: "contents", Required: true},
		{Name: "if_disabled", Availability: since(0, 58, 1)},
		{Name: "comment_prefix"},
		{Name: "disable_signature"},
		{Name: "disable"},
		{Name: "hcl_fmt", Availability: since(1, 0, 8)},
		{Name: "mutable", Availability: Availability{Since: Change{1, 1, 3}, Experiment: "mutable-generate"}},
	},
}

var localsBlock = &Block{Name: "locals", Single: true, Place: InLocals, AnyArgument: true}

var includeBlock = &Block{
	Name: "include", Label: OptionalLabel, Place: InInclude,
	Arguments: []Argument{
		{Name: "path", Required: true},
		{Name: "expose"},
		{Name: "merge_strategy"},
	},
}

var hookArguments = []Argument{
	{Name: "commands", Required: true},
	{Name: "execute", Required: true},
	{Name: "if", Availability: since(0, 73, 10)},
	{Name: "run_on_error"},
	{Name: "suppress_stdout"},
	{Name: "working_dir"},
}

var expansionBlock = &Block{
	Name: "expansion", AnyArgument: true, Availability: Availability{Since: Change{1, 1, 3}, Experiment: "block-iteration"},
}

var unitBlock, stackBlock = memberBlock("unit"), memberBlock("stack")

func memberBlock(name string) *Block {
	return &Block{
		Name: name, Label: RequiredLabel, Place: InStack,
		Arguments: []Argument{
			{Name: "source", Required: true},
			{Name: "path", Required: true},
			{Name: "values"},
			{Name: "no_dot_terragrunt_stack"},
			{Name: "no_validation"},
			{Name: "update_source_with_cas"},
			{Name: "mutable"},
		},
		// An autoinclude block holds a Config in a unit block, and an IncludedStack in a stack block.
		Blocks: []*Block{{Name: "autoinclude", AnyArgument: true}, expansionBlock},
	}
}

func since(major, minor, patch int) Availability {
	return Availability{Since: Change{major, minor, patch}}
}
