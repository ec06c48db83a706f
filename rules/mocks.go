package rules

import (
	"slices"

	"tglint/internal/eval"
	"tglint/internal/simulate"
	"tglint/internal/terragrunt"
)

// mockedReads returns, for each block, a read that puts a mock into a setting when a command finds no state.
func mockedReads(p *pass, u *unit, command terragrunt.Command) (reads []mockedRead) {
	for read := range u.Reads {
		d := read.From
		if !d.HasMocks() || !d.Allowed.Permit(command) || len(read.Uses) == 0 || d.Enabled.Is(false) {
			continue
		}
		mock := d.Mock(read.Path)
		if isAlwaysMocked(p, read, p.Real(d, read.Path)) || read.Guard == nil && mock.Presence == simulate.Absent || p.IsMockedWithRealValue(read) {
			continue
		}
		mocked := mockedRead{read, mock.Value, d.IsOptional() && mock.Presence == simulate.Present && isEmpty(mock.Value)}
		if i := slices.IndexFunc(reads, func(other mockedRead) bool { return other.From == d }); i < 0 {
			reads = append(reads, mocked)
		} else if reads[i].IsDeliberate && !mocked.IsDeliberate {
			reads[i] = mocked
		}
	}
	return reads
}

// mockedRead is a read that gets a mock.
type mockedRead struct {
	simulate.Read
	Mock eval.Value
	// IsDeliberate is set for an empty or null mock of something optional, which is meant as its default.
	IsDeliberate bool
}

func isAlwaysMocked(p *pass, read simulate.Read, actual simulate.Lookup) bool {
	isMerged := read.From.Source == simulate.RealOutputs && actual.IsMissing() && p.MergedMock(read, actual) == simulate.Present
	return (read.From.Source == simulate.OnlyMocks || isMerged) && read.From.IsCertain() && !read.Maybe
}

func isEmpty(v eval.Value) bool {
	text, isText := v.AsString()
	return v.IsNull() || isText && text == "" || v.IsKnown() && v.Shape().IsCollection() && v.Len() == 0
}
