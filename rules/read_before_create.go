package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var readBeforeCreate = &Rule{
	name:     "read-before-create",
	severity: diag.Warning,
	check:    checkReadBeforeCreate,
	looksAt:  simulate.Everything,
	page: page{
		finds: "A file or an object is read before the same run writes it.",
		why: "Terragrunt evaluates the config, copies the module and looks for `optional_var_files` before it runs any hook. A " +
			"file that a hook or a `generate` block writes into the tree therefore reaches those steps only on the next run.\n\n" +
			"In a module, `file`, `fileset` and the hash functions run at plan, whatever `depends_on` says. So does a data source " +
			"that waits for no new resource. None of them sees what a resource or a provisioner creates in the same apply. " +
			"`fileset`, an archive and a read under `try` silently get less on the first apply, and the others fail. Likewise, a " +
			"Kubernetes object races with a new namespace if it names that namespace by a string and not by a reference.\n\n" +
			"The finding is an error if both the read and the write are certain, unless the settings give the rule a severity.",
		bad: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "local_file" "index" {
  filename = "site/index.html"
  content  = "Hello"
}

resource "aws_s3_object" "page" {
  for_each = fileset("site", "*.html")
  key      = each.value
  source   = "site/${each.value}"
}
`,
		good: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "local_file" "index" {
  filename = "site/index.html"
  content  = "Hello"
}

resource "aws_s3_object" "page" {
  key     = "index.html"
  content = local_file.index.content
}
`,
	},
}

func checkReadBeforeCreate(p *pass, u *unit) {
	checkEarlyReadsOfModule(p, u)
	checkLateWrites(p, u)
}

func checkEarlyReadsOfModule(p *pass, u *unit) {
	for _, t := range p.tooEarly(u, tfeval.UnwrittenFile, tfeval.UnfilledFolder, tfeval.UncreatedObject, tfeval.UnorderedNamespace) {
		f, creator := tooEarlyFinding(t, "creates it during the apply"), awaitedNames(t)
		f.At.Message, f.Help = "the plan fails here, on a second apply too", "make it depend on "+creator+", so that it is read during the apply"
		if t.WorksOnSecondApply {
			f.At.Message = "the first apply silently goes without it"
		}
		switch t.Kind {
		case tfeval.UnwrittenFile:
			f.Message = fmt.Sprintf("%s reads %s at plan, before %s writes it", t.Reader, t.Subject, creator)
		case tfeval.UnfilledFolder:
			f.Message = fmt.Sprintf("%s reads the folder %s at plan, before %s writes to it", t.Reader, t.Subject, creator)
		case tfeval.UncreatedObject:
			f.Message = fmt.Sprintf("%s looks up at plan what %s has yet to create", t.Reader, creator)
			f.Help = "use the attributes of " + creator + " instead, or make the data source depend on it"
		default:
			f.Message = fmt.Sprintf("%s names the namespace that %s creates, and does not wait for it", t.Block, creator)
			f.At.Message, f.Help = "the first apply fails if this comes first", "take the name from metadata[0].name of "+creator
		}
		if isFunction := t.Reader != t.Block && t.Kind != tfeval.UnorderedNamespace; isFunction {
			f.Help = "depends_on does not delay a function: write the file in a before_hook, or take its content from a resource or from a data source that depends on " + creator
		}
		if t.StopsPlan {
			f.Severity = diag.Error
			unless(&f, u.Module.Assumption)
		}
		p.report(f)
	}
}
