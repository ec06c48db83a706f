package rules

import (
	"fmt"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var providerTooEarly = &Rule{
	name:     "provider-too-early",
	severity: diag.Warning,
	check:    checkProviderTooEarly,
	looksAt:  simulate.Everything,
	page: page{
		finds: "A provider needs, at plan, what the same apply creates.",
		why: "`kubernetes_manifest` asks the cluster for the schema of its kind at plan, so the cluster and the kind must already " +
			"exist. A data source of the Kubernetes, Vault or PostgreSQL provider needs its server too, if it is read at plan. A " +
			"provider also loads its `config_path` when it starts, which is before a resource can write that file.\n\n" +
			"Typed Kubernetes resources and Helm releases ask nothing at plan, so they work on a new cluster.",
		bad: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "aws_eks_cluster" "main" {}

provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}

resource "kubernetes_manifest" "web" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "web" } }
}
`,
		good: `
# app/terragrunt.hcl
inputs = {}

# app/main.tf
resource "aws_eks_cluster" "main" {}

provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}

resource "kubernetes_namespace_v1" "web" {
  metadata {
    name = "web"
  }
}
`,
	},
}

func checkProviderTooEarly(p *pass, u *unit) {
	for _, t := range p.tooEarly(u, tfeval.UnknownServer, tfeval.UnwrittenProviderConfig, tfeval.UninstalledKind) {
		f, creator := tooEarlyFinding(t, "creates it during the apply"), awaitedNames(t)
		switch t.Kind {
		case tfeval.UnknownServer:
			f.Message = fmt.Sprintf("%s needs its server at plan, but the provider's %s comes from %s", t.Subject, t.Reader, creator)
			f.At.Message, f.Help = "not known until apply", orApplyFirst("move what uses the server to a unit that depends on this one", t)
		case tfeval.UnwrittenProviderConfig:
			f.Message = fmt.Sprintf("%s loads %s when it starts, before %s writes it", t.Block, t.Subject, creator)
			f.At.Message, f.Help = "not there on the first apply", "give the provider its host and credentials directly, or move what uses it to a unit that depends on this one"
		default:
			f.Message = fmt.Sprintf("%s needs the kind %s at plan, but %s installs it in the same apply", t.Block, t.Subject, creator)
			f.At.Message, f.Help = "the plan fails here, whatever depends_on says", orApplyFirst("install the kind in a unit that this one depends on", t)
		}
		p.report(f)
	}
}
