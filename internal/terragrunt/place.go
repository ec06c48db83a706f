package terragrunt

// Place is where in a config an expression stands, which decides when it is evaluated and what it can see.
type Place string

// The places, each worded to follow "in". A setting that no run evaluates has none.
const (
	InInclude      Place = "an include block"
	InFeature      Place = "a feature block"
	InLocals       Place = "locals"
	InDependency   Place = "a dependency block"
	InDependencies Place = "a dependencies block"
	InExclude      Place = "an exclude block"
	InErrors       Place = "an errors block"
	InSource       Place = "terraform.source"
	InRemoteState  Place = "remote_state"
	InFlags        Place = "this setting"
	InStack        Place = "a stack file"
	InInputs       Place = "inputs"
	InGenerate     Place = "a generate block"
	AtRunTime      Place = "a run-time setting"
)

// PrecedesDependencies reports whether the place is evaluated before the dependency blocks are known.
func (p Place) PrecedesDependencies() bool {
	return p == InInclude || p == InFeature || p == InLocals || p == InDependency
}

// FollowsOutputs reports whether every release evaluates the place only after it has fetched the outputs.
func (p Place) FollowsOutputs() bool { return p == InInputs || p == InGenerate || p == AtRunTime }

// InDiscovery reports whether `run --all` evaluates the place while it builds the graph.
func (p Place) InDiscovery(v Release) bool {
	switch p {
	case InRemoteState:
		return v.Has(RemoteStateInDiscovery)
	case InFlags:
		return v.Has(DiscoverySkipsOutputs)
	}
	return !p.FollowsOutputs()
}
