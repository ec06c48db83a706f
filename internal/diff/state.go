package diff

import (
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/simulate"
)

// compareState compares the address of the state, and if that stays, the rest of remote_state.
func (u *unitComparison) compareState() {
	isSurelySame := u.edits != nil && u.Before != nil && u.State == SameState && stateLocation(u.Before) == stateLocation(u.After)
	if isSurelySame || !u.compareStateAddress() {
		u.add(State, "remote_state", u.before.settings.RemoteState, u.after.settings.RemoteState)
	}
}

func (u *unitComparison) compareStateAddress() (differs bool) {
	before, after := u.before.stateAddress(u.Before), u.after.stateAddress(u.After)
	if u.State == OtherState && isSame(before, after) {
		before = before.Identified(eval.IdentityOf("another state")) // They differ in a part that is masked or not known.
	}
	change := u.add(State, "address", before, after)
	if change == nil || u.Before == nil {
		return change != nil
	}
	if u.isTraced {
		change.Causes = u.causesOf(new(differ).differences("", u.before.settings.RemoteState, u.after.settings.RemoteState))
	}
	if u.State == OtherState {
		change.IsCertain, change.Note = true, "the old state keeps its resources, and nothing manages them"
	}
	return true
}

func stateLocation(u *simulate.Unit) string {
	if u.State == nil {
		return ""
	}
	return u.State.Location.String()
}

func (t *tree) stateAddress(u *simulate.Unit) eval.Value {
	if u == nil {
		return eval.Null
	}
	if u.State != nil && u.State.Location.IsZero() && u.Module != nil && u.Module.Incomplete == nil && t.root == "" {
		return eval.String("a local file in the working directory of " + t.Relative(u.Dir))
	}
	text := t.ShowState(u)
	if strings.Contains(text, diag.Masked) {
		return eval.String(text + partial.Unknown)
	}
	return eval.String(strings.ReplaceAll(text, "…", partial.Unknown))
}
