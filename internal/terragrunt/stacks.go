package terragrunt

// AutoIncludeFile is what a stack generates from the autoinclude block of a unit.
const AutoIncludeFile = "terragrunt.autoinclude.hcl"

// What each release does with stacks.
var (
	// UnitOrStackOnly: a directory with both a unit and a stack file stops discovery. Older releases were not tried.
	UnitOrStackOnly = Change{1, 0, 0}
	// StackDependenciesExperiment: what StackDependencies brings can be had with `--experiment stack-dependencies`.
	StackDependenciesExperiment = Change{1, 0, 1}
	// MemberBlocksIgnoreUnknown: a unit or stack block passes over what it does not know, and no longer refuses it.
	MemberBlocksIgnoreUnknown = Change{1, 0, 2}
	// StackDependencies: autoinclude, unit.NAME.path and the outputs of a stack need no experiment.
	StackDependencies = Change{1, 1, 0}
)

// StackExperimentAssumption words the one way in which a release before StackDependencies has its features, or gives "".
func (v Release) StackExperimentAssumption() string {
	if v.Has(StackDependenciesExperiment) {
		return "Terragrunt is run with the experiment stack-dependencies"
	}
	return ""
}
