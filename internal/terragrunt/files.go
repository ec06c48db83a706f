package terragrunt

// The names of files and folders that Terragrunt gives a meaning to.
const (
	UnitFile     = "terragrunt.hcl"
	UnitJSONFile = "terragrunt.hcl.json"
	StackFile    = "terragrunt.stack.hcl"
	ValuesFile   = "terragrunt.values.hcl"
	LockFile     = ".terraform.lock.hcl"
	StackDir     = ".terragrunt-stack"
	CacheDir     = ".terragrunt-cache"
)
