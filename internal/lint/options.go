package lint

import "tglint/internal/terragrunt"

// Options say what to lint and how. Relative paths start at WorkDir.
type Options struct {
	WorkDir string
	// Paths are directories, whose units are checked, and files, whose readers are.
	Paths []string
	// Changed, unless it is nil, selects what a commit of these files bears on, with those that git says are deleted.
	// Unlike Paths, they need not exist or mean anything to the tree.
	Changed []string
	// Base, if set, names the ref whose merge base with HEAD is taken as applied. Only what is new since then is reported.
	Base string
	// TrustedRef names the ref whose merge base with HEAD has the settings that grant access. It is Base by default.
	// With "none", no settings in the checkout grant any.
	TrustedRef string
	// Overlay holds unsaved content, by path.
	Overlay map[string][]byte
	// Config is the settings file. If it is "", the nearest one is used.
	Config   string
	Baseline string
	// IgnoreBaseline is set while a baseline is being written.
	IgnoreBaseline    bool
	TerragruntVersion *terragrunt.Release
	SourceMap         map[string]string
	Enable, Disable   []string
	Env               func(name string) (string, bool)
	// Variables and Features win over all other values of theirs.
	Variables, Features map[string]string
	// Environment, if set, names the one environment of the settings to check.
	Environment string
	// UsesCache keeps an index of the tree in the user's cache, with which a run on a few paths loads only the units that bear on them.
	// The result's simulation may then lack the others.
	UsesCache bool
	// SkipsRules is for a command that shows no finding.
	SkipsRules bool
	// Watch prepares for Refresh and Preview.
	Watch bool
	// Notify, if set, is told which settings are not used as they are written. It may be told one thing twice.
	Notify func(notice string)
	// Progress, if set, is told of each unit loaded, from any goroutine.
	Progress func(done, total int)
}
