package simulate

import (
	"cmp"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// MockedRead is a read that gets a mock.
type MockedRead struct {
	Read
	Mock eval.Value
	// IsDeliberate is set for an empty or null mock of something optional, which is meant as its default.
	IsDeliberate bool
}

// DeployedMock is a read that can get nothing but a mock.
type DeployedMock struct {
	MockedRead
	// Missing is the key that the merge strategy fills in, or "" where the block has nothing but mocks.
	Missing string
	// IsDropped is set if the module has no variable for it, and IsIdle if only what is switched off uses that.
	IsDropped, IsIdle bool
}

// MissingMock is a read that fails on the mocks, though not on the real outputs.
type MissingMock struct {
	Read
	Mock Lookup
	// Misspelt is a mock that was likely meant for it, or "".
	Misspelt string
}

// MockTypeMismatch is a mock of the wrong shape.
type MockTypeMismatch struct {
	Read
	Mock eval.Value
	// Actual is the real output, if the mock differs from that. Else Variable says what the mock does not fit.
	// With neither, the mocks as a whole are no map.
	Actual   *Lookup
	Variable *TypeMismatch
}

func (r *Result) checkMock(u *Unit, read Read, actual Lookup) {
	d := read.From
	if !d.HasMocks() {
		return
	}
	mock := d.Mock(read.Path)
	if r.isAlwaysMocked(read, actual) && mock.Presence == Present && len(read.Uses) > 0 && !u.overridesAll(read) && u.Excluded == nil && !u.isFetched(mock.Value) {
		u.DeployedMocks = append(u.DeployedMocks, u.deployedMock(read, actual, mock.Value))
	}
	// A name that the producer lacks as well is the read's fault.
	if d.Mocks.Shape() == eval.Mapping && read.MustSucceed() && !d.Source.IsNeverReal() && d.Cause != Disabled && read.stopsAt(mock) && !read.stopsAt(actual) {
		near := diag.Nearest(read.Path[mock.Depth], r.PublicNames(mock))
		if near != "" && r.Real(d, append(slices.Clone(read.Path[:mock.Depth]), near)).Presence != Absent {
			near = ""
		}
		u.MissingMocks = append(u.MissingMocks, MissingMock{read, mock, near})
	}
	if len(read.Path) > 0 && !read.Maybe {
		u.checkMockShape(read, mock, actual)
	}
}

func (r *Result) isAlwaysMocked(read Read, actual Lookup) bool {
	isMerged := read.From.Source == RealOutputs && actual.isMissing() && r.mergedMock(read, actual) == Present
	return (read.From.Source == OnlyMocks || isMerged) && read.From.IsCertain() && !read.Maybe
}

// isFetched reports whether a value comes from a hidden read, and so is no stand-in.
func (u *Unit) isFetched(v eval.Value) bool {
	return slices.ContainsFunc(u.HiddenReads, func(h *HiddenRead) bool { return dependsOn(v.Provenance(), h.Span) })
}

func (u *Unit) deployedMock(read Read, actual Lookup, mock eval.Value) DeployedMock {
	isOptional := read.From.isOptional() || read.From.Source == RealOutputs && actual.Presence == NullOutput
	deployed := DeployedMock{MockedRead: MockedRead{read, mock, isOptional && isEmpty(mock)}}
	if read.From.Source == RealOutputs {
		deployed.Missing = read.Path[actual.Depth]
	}
	all := func(holds func(tgconfig.Use) bool) bool {
		return !slices.ContainsFunc(read.Uses, func(use tgconfig.Use) bool { return !holds(use) })
	}
	deployed.IsDropped = all(u.Drops)
	deployed.IsIdle = !deployed.IsDropped && read.From.Cause == Disabled && all(func(use tgconfig.Use) bool {
		return use.Place == tgconfig.InInput && u.Module != nil && u.Module.Incomplete == nil && slices.Contains(u.Module.Unused, use.Input)
	})
	return deployed
}

func isEmpty(v eval.Value) bool {
	text, isText := v.AsString()
	return v.Raw.IsNull() || isText && text == "" || v.Raw.IsKnown() && v.Shape().IsCollection() && v.Raw.LengthInt() == 0
}

// Severity is how bad the mock is at most.
func (m DeployedMock) Severity() diag.Severity {
	switch {
	case m.IsDeliberate || m.IsIdle:
		return diag.Info
	case m.IsDropped || m.From.Assumption() != "":
		return diag.Warning
	}
	return diag.Error
}

// keepWorstDeployedMocks lets one read speak for a block that has nothing but mocks.
func (u *Unit) keepWorstDeployedMocks() {
	if len(u.DeployedMocks) < 2 {
		return
	}
	slices.SortStableFunc(u.DeployedMocks, func(a, b DeployedMock) int { return cmp.Compare(b.Severity(), a.Severity()) })
	hasSpoken := map[*Dependency]bool{}
	u.DeployedMocks = slices.DeleteFunc(u.DeployedMocks, func(m DeployedMock) bool {
		isRepeat := hasSpoken[m.From]
		hasSpoken[m.From] = m.From.Source == OnlyMocks
		return isRepeat
	})
}

// evaluateVariables are the commands that fail on a value which does not fit its variable.
var evaluateVariables = []terragrunt.Command{terragrunt.Plan, terragrunt.Apply, terragrunt.Destroy, "refresh", "import", "console"}

func (d *Dependency) mocksReachVariables() bool {
	return d.Cause == Disabled || slices.ContainsFunc(evaluateVariables, func(c terragrunt.Command) bool { return !d.Allowed.Forbid(c) })
}

func (u *Unit) checkMockShape(read Read, mock, actual Lookup) {
	d := read.From
	mismatch := MockTypeMismatch{Read: read, Mock: mock.Value}
	switch {
	case d.Mocks.Shape() != eval.Mapping:
	case mock.Presence != Present || !d.mocksReachVariables():
		return
	case actual.Presence == Present && shapesDiffer(mock.Value, actual.Value):
		mismatch.Actual = new(actual)
	default:
		// Where the real output fits no better, the variable or the input is at fault.
		if mismatch.Variable = u.findTypeMismatch(read, mock.Value); mismatch.Variable == nil || actual.Presence == Present && u.findTypeMismatch(read, actual.Value) != nil {
			return
		}
	}
	u.MockTypeMismatchs = append(u.MockTypeMismatchs, mismatch)
}

func shapesDiffer(a, b eval.Value) bool {
	return a.Shape().IsKnown() && b.Shape().IsKnown() && a.Shape() != b.Shape()
}

// MockedReads returns, for each block, a read that puts a mock into a setting when a command finds no state.
func (r *Result) MockedReads(u *Unit, command terragrunt.Command) (reads []MockedRead) {
	for read := range u.Reads {
		d := read.From
		if !d.HasMocks() || !d.Allowed.Permit(command) || len(read.Uses) == 0 || d.Enabled.Is(false) {
			continue
		}
		mock := d.Mock(read.Path)
		if r.isAlwaysMocked(read, r.Real(d, read.Path)) || read.Guard == nil && mock.Presence == Absent {
			continue
		}
		mocked := MockedRead{read, mock.Value, d.isOptional() && mock.Presence == Present && isEmpty(mock.Value)}
		if i := slices.IndexFunc(reads, func(other MockedRead) bool { return other.From == d }); i < 0 {
			reads = append(reads, mocked)
		} else if reads[i].IsDeliberate && !mocked.IsDeliberate {
			reads[i] = mocked
		}
	}
	return reads
}

// CommandsWithoutMocks returns those of some commands that fail on the block while its producer has no state.
func (d *Dependency) CommandsWithoutMocks(commands []string) []string {
	if !d.HasMocks() || d.Enabled.Is(false) || !d.Referenced && d.SkipOutputs.Is(true) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(commands), func(name string) bool { return !d.Allowed.Forbid(terragrunt.CommandNamed(name)) })
}

// MockedReads is that of the result, for the unit.
func (v View) MockedReads(command terragrunt.Command) []MockedRead {
	return v.shared.result.MockedReads(v.unit, command)
}
