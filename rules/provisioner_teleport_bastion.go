package rules

import (
	"tglint/internal/diag"
	"tglint/internal/simulate"
)

var provisionerTeleportBastion = &Rule{
	name:     "provisioner-teleport-bastion",
	severity: diag.Info,
	check:    checkProvisionerTeleportBastion,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "A provisioner's bastion is on port 3023, that of a Teleport proxy.",
		why: "Terraform is reported to retry such a connection until it times out (gravitational/teleport#2662). Whether it " +
			"does depends on the Teleport version: older proxies cannot act as an SSH jump host (gravitational/teleport#2543). " +
			"If yours is affected, forward a local port with `tsh ssh -L` and connect to that, or run the commands through " +
			"`tsh ssh` in a `local-exec` provisioner.",
		bad: `
# app/main.tf
resource "terraform_data" "node" {
  connection {
    host         = "node.example.com"
    bastion_host = "proxy.example.com"
    bastion_port = 3023
  }
}

# app/terragrunt.hcl
inputs = {}
`,
		good: `
# app/main.tf
resource "terraform_data" "node" {
  connection {
    host = "127.0.0.1"
    port = 2222
  }
}

# app/terragrunt.hcl
inputs = {}
`,
	},
}

func checkProvisionerTeleportBastion(p *pass, u *unit) {
	if u.Module == nil {
		return
	}
	for _, bastion := range u.Module.Bastions {
		if bastion.Port == "3023" {
			p.report(diag.Finding{
				Message: "a provisioner's bastion is on Teleport's proxy port",
				At:      label{Span: bastion.Span, Message: "with some Teleport versions, Terraform is reported to retry until it times out"},
				Help:    "forward a local port with `tsh ssh -L`, or use `tsh ssh` in a local-exec provisioner",
				Key:     "bastion_port",
			})
		}
	}
}
