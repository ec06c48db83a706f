package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/diff"
	"tglint/internal/simulate"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

var resourceDestroyed = &Rule{
	name:        "resource-destroyed",
	severity:    diag.Warning,
	checkChange: checkResourceDestroyed,
	looksAt:     simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "With `--base`: the apply destroys a resource that the change does not seem to mean to delete.",
		why: "Terraform knows a resource by its address. If you rename it, change its key, shift its list or move it to another " +
			"unit, Terraform destroys the object and creates a new one. `prevent_destroy` does not help, because it disappears " +
			"with the old block. A `count` may also fall because of a default, a shared file or a new version of the module.\n\n" +
			"The finding is an error if the lost block had `prevent_destroy`, or if the plan fails, unless the settings give the " +
			"rule a severity. If one new address clearly takes the place of the old one, `--fix` writes the `moved` block.\n\n" +
			"Deleting a block, or a key in the unit's own inputs, is taken to be meant and gets no finding. A block that is " +
			"renamed, given other arguments and moved in its file at once may pass for such a deletion. `tglint diff` shows every destroyed " +
			"resource, whether or not it is meant.",
		base: `
# app/main.tf
resource "aws_db_instance" "db" {
  identifier = "orders"
}

# app/terragrunt.hcl
inputs = {}
`,
		bad: `
# app/main.tf
resource "aws_db_instance" "orders" {
  identifier = "orders"
}
`,
		good: `
# app/main.tf
resource "aws_db_instance" "orders" {
  identifier = "orders"
}

moved {
  from = aws_db_instance.db
  to   = aws_db_instance.orders
}
`,
	},
}

func checkResourceDestroyed(p *pass, _ *simulate.Review, u *unit) {
	harms := p.options.Harms(u)
	if harms == nil || u.Excluded != nil || u.ExcludedByDefault != nil {
		return
	}
	for _, loss := range harms.Losses {
		if loss.Reason != diff.Deleted || loss.WasProtected || loss.IsPrevented {
			p.report(lossFinding(loss))
		}
	}
	for _, failure := range harms.Failures {
		// invalid-module reports the blocks that fail whatever the instances are.
		if !slices.ContainsFunc(u.Module.Failures, func(f tfeval.Failure) bool { return failure.Covers(f.Span) }) {
			p.report(diag.Finding{Severity: diag.Error, Key: "fails " + failure.Address, Message: "the plan fails: " + failure.Message, At: label{Span: failure.Span}})
		}
	}
}

func lossFinding(loss diff.Loss) diag.Finding {
	f := diag.Finding{Key: loss.Block, At: label{Span: loss.At}, Sensitive: loss.IsSensitive}
	describeLoss(&f, loss)
	if loss.IsAtGap {
		f.At.Message = "what the change deletes stood next to this line"
	}
	for _, at := range loss.Causes[:min(len(loss.Causes), 3)] {
		if at.Filename != loss.At.Filename || at.Start.Line != loss.At.Start.Line {
			f.Related = append(f.Related, label{Span: at, Message: "changed here"})
		}
	}
	if loss.Reason != diff.Renamed && loss.Reason != diff.MissedMove {
		f.Related = append(f.Related, label{Span: loss.Declared, Message: "declared here"})
	}
	f.Related = append(f.Related, label{Span: loss.SuccessorBlock, Message: "is declared again here"})
	switch {
	case loss.IsPrevented:
		f.Severity, f.Message = diag.Error, "the plan fails on prevent_destroy: "+f.Message
	case loss.WasProtected:
		f.Severity = diag.Error
		f.Notes = append(f.Notes, "its prevent_destroy is gone with the old block, and does not stop the apply")
	case loss.Reason == diff.OnlyOnTerraform:
		f.Severity = diag.Info
	}
	if loss.IsImported {
		f.Notes = append(f.Notes, "the import does not keep the old address from destroying the same object")
	}
	if loss.IsClear && canBeWritten(loss.Moved) {
		f.SuggestedFix = &diag.SuggestedFix{Kind: diag.AddMoved, Span: loss.Moved[0].After, Moved: movedText(loss.Moved)}
	}
	unless(&f, loss.Assumption)
	return f
}

func describeLoss(f *diag.Finding, loss diff.Loss) {
	const ifMeant = "if that is meant, add a tglint ignore comment for resource-destroyed on this line"
	destroys, successors := "the apply destroys "+diag.List(loss.Addresses, 3), diag.List(loss.Successors, 3)
	if loss.IsPrevented {
		destroys = "it destroys " + diag.List(loss.Addresses, 3)
	}
	switch loss.Reason {
	case diff.Renamed, diff.KeyChanged:
		f.Message, f.Help = fmt.Sprintf("%s, and creates %s instead", destroys, successors), movedHelp(loss, "add")
		if f.At.Message = "gives it another address"; loss.IsImported {
			f.Message = fmt.Sprintf("%s, and imports %s", destroys, successors)
		}
	case diff.Shifted:
		f.Message = fmt.Sprintf("%s, whose values shift to %s, so more than the deleted element changes", destroys, successors)
		f.At.Message, f.Help = "shifts the list", "give the instances keys with for_each, or add moved blocks that take each later instance to its new index"
	case diff.MovedToUnit:
		f.Message = fmt.Sprintf("%s, which moves to %s", destroys, loss.SuccessorUnit.Name)
		f.At.Message, f.Help = "takes it out of this unit", handOverHelp(loss)
	case diff.MissedMove:
		f.Message, f.At.Message, f.Help = destroys+", since the moved block misses", "leads to no instance that is free", "correct from and to"
		if len(loss.Moved) > 0 {
			f.Help = movedHelp(loss, "write")
		}
	case diff.MissedRemoval:
		f.Message, f.At.Message = destroys+", since the removed block does not keep it", "does not forget it"
		f.Help = fmt.Sprintf("write `removed { from = %s }` with `lifecycle { destroy = false }` in it", loss.Block)
	case diff.FallsToDefault:
		f.Message = fmt.Sprintf("%s, since %s no longer has the value that it had", destroys, loss.Variable)
		f.At.Message, f.Help = "takes the instances away", fmt.Sprintf("give %s the value that keeps them in the unit's inputs; %s", loss.Variable, ifMeant)
		if loss.Replacement != "" {
			f.Message = fmt.Sprintf("%s, since the module no longer declares %s", destroys, loss.Variable)
			f.Help = fmt.Sprintf("set %s instead", loss.Replacement)
		}
	case diff.SharedFile:
		f.Message, f.At.Message, f.Help = destroys+", through a value from outside the unit", "takes the instances away", ifMeant
	case diff.NewSource:
		f.Message, f.At.Message = destroys+", which the new version of the module does not have", "brings in other code"
		f.Help = "follow the module's upgrade guide, and keep the object with a moved or a removed block; " + ifMeant
	case diff.OnlyOnTerraform:
		f.Message, f.At.Message = "with Terraform, "+destroys+", which OpenTofu keeps", "is read differently by the two"
		f.Help = "add a moved block for the call, or `lifecycle { destroy = false }` to the removed block, or name the engine in terraform_binary"
	case diff.Deleted, diff.Unexplained:
		f.Message, f.At.Message, f.Help = destroys, "takes it away", "lift prevent_destroy first, or keep the object with a removed block"
		if loss.WasProtected {
			f.Help = fmt.Sprintf("say what is meant with `removed { from = %s }`, and `lifecycle { destroy = true }` or false in it", loss.Block)
		} else if !loss.IsPrevented {
			f.Help = ifMeant
		}
	}
}

func movedHelp(loss diff.Loss, verb string) string {
	if len(loss.Moved) == 0 {
		return "if it is the same object, add a moved block"
	}
	first := loss.Moved[0]
	help := fmt.Sprintf("if it is the same object, %s a moved block with `from = %s` and `to = %s`", verb, first.From, first.To)
	if len(loss.Moved) > 1 {
		help += ", and likewise for the others"
	}
	return help
}

func handOverHelp(loss diff.Loss) string {
	help := fmt.Sprintf("in this unit, add `removed { from = %s }` with `lifecycle { destroy = false }` in it", loss.Block)
	if loss.Declared.Filename != "" {
		help = fmt.Sprintf("in this unit, run `terragrunt state rm %s`", shellWord(loss.Addresses[0]))
	}
	if loss.IsImported {
		return help
	}
	return fmt.Sprintf("%s; in %s, add `import { to = %s }` with the object's id in it", help, loss.SuccessorUnit.Name, loss.Successors[0])
}

// canBeWritten is false for code that a generate block writes.
func canBeWritten(blocks []diff.MovedBlock) bool {
	return len(blocks) > 0 && tfconfig.IsCode(filepath.Base(blocks[0].After.Filename))
}

// movedText writes the blocks that belong at the first one's place. Another round of fixes writes the rest.
func movedText(blocks []diff.MovedBlock) string {
	var texts []string
	for _, block := range blocks {
		if block.After == blocks[0].After {
			texts = append(texts, block.String())
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}
