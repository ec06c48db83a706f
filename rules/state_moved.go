package rules

import (
	"fmt"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var stateMoved = &Rule{
	name:        "state-moved",
	severity:    diag.Warning,
	checkChange: checkStateMoved,
	looksAt:     simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "With `--base`: the state of a unit with resources gets a new address, or is left with no unit.",
		why: "A state gets a new address when you rename a folder, change the template of the key, add a nearer `root.hcl` or move " +
			"a unit into a stack. The plan passes, the apply creates everything again, and nothing manages the old resources any " +
			"more. Deleting a unit leaves its resources behind too. The finding gives the commands that carry the state over.\n\n" +
			"Once you have migrated the state or destroyed the resources, add the unit's old or new directory to the setting " +
			"`moved_states` in the same change. An entry that the base already has does not count.\n\n" +
			"A unit is reported even if its module is not fetched or its key comes from a command, and the finding then says what " +
			"is not known. It is an info if only an unknown part of the bucket or the host may differ.",
		base: `
# app/main.tf
resource "terraform_data" "app" {}

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "app.tfstate" }
}
`,
		bad: `
# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "prod/app.tfstate" }
}
`,
		good: `
# .tglint.hcl
moved_states = ["app"]

# app/terragrunt.hcl
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = "prod/app.tfstate" }
}
`,
	},
}

func checkStateMoved(p *pass, review *simulate.Review, u *unit) {
	const acknowledge = "; then add the unit to moved_states in .tglint.hcl, in this change"
	move, isMoved := review.MovedState(u)
	if !isMoved {
		return
	}
	old := move.Old
	f := diag.Finding{Key: p.Relative(old.Dir)}
	if move.New == nil {
		f.Message = fmt.Sprintf("%s is deleted, but its state stays at %s, and nothing destroys its resources", old.Name, move.From)
		f.At = label{Span: diag.StartOf(old.Config), Message: "deleted by this change"}
		if old.PlacedAt.Filename != "" {
			f.At = label{Span: diag.StartOf(old.PlacedAt.Filename), Message: "no longer places it"}
		}
		f.Help = fmt.Sprintf("on the base, run `terragrunt destroy --working-dir %s`", shellWord(old.Name)) + acknowledge
	} else {
		name := u.Name
		if u.Dir != old.Dir {
			name += " (was " + old.Name + ")"
		}
		f.Message = fmt.Sprintf("the state of %s moves from %s to %s, so the apply creates everything again", name, move.From, move.To)
		if move.Relation == backend.UnknownKey || move.Relation == backend.UnknownContainer {
			f.Message = fmt.Sprintf("the state of %s may move from %s to %s, and the apply would then create everything again", name, move.From, move.To)
		}
		if move.Relation == backend.UnknownContainer {
			f.Severity = diag.Info
		}
		f.At = label{Span: diag.StartOf(u.Config), Message: "gives the new address"}
		if u.State != nil {
			f.At.Span = u.State.Span
		}
		f.Help = fmt.Sprintf("on the base, run `terragrunt state pull --working-dir %s > moved.tfstate`; on this change, `terragrunt state push --working-dir %s \"$PWD/moved.tfstate\"`",
			shellWord(old.Name), shellWord(u.Name)) + acknowledge
	}
	if len(move.Readers) > 0 {
		f.Notes = append(f.Notes, "terraform_remote_state still reads the old state in "+diag.List(unitNames(move.Readers), 5))
	}
	unless(&f, move.Assumption)
	p.report(f)
}

func shellWord(text string) string {
	if quoted, err := syntax.Quote(text, syntax.LangBash); err == nil {
		return quoted
	}
	return text
}
