package rules

import (
	"fmt"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/simulate"
	"tglint/internal/tfeval"
)

var backendMDNSHost = &Rule{
	name:     "backend-mdns-host",
	severity: diag.Info,
	check:    checkBackendMDNSHost,
	looksAt:  simulate.OwnModule | simulate.Everything,
	page: page{
		finds: "A state endpoint is a multicast DNS name, `NAME.local`.",
		why: "Static Linux builds of Terraform and OpenTofu do no multicast DNS themselves, so `init` can fail to find a host " +
			"that `ping` finds (hashicorp/terraform#32778). Whether it does depends on the host's resolver. Use an address or " +
			"a DNS name, or let systemd-resolved answer multicast names. Longer names, such as " +
			"`minio.storage.svc.cluster.local`, are ordinary DNS.",
		bad: `
# app/terragrunt.hcl
remote_state {
  backend = "s3"
  config = {
    bucket    = "state"
    key       = "app.tfstate"
    endpoints = { s3 = "https://storage.local:9000" }
  }
}
`,
		good: `
# app/terragrunt.hcl
remote_state {
  backend = "s3"
  config = {
    bucket    = "state"
    key       = "app.tfstate"
    endpoints = { s3 = "https://storage.example.com:9000" }
  }
}
`,
	},
}

func checkBackendMDNSHost(p *pass, u *unit) {
	if u.Module == nil {
		return
	}
	backends := []*tfeval.Backend{u.Module.Backend}
	if u.State != nil {
		backends = []*tfeval.Backend{&u.State.Backend, u.Module.Backend}
	}
	for _, backend := range backends {
		if backend == nil {
			continue
		}
		for _, endpoint := range backend.Endpoints {
			name, isLocal := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(endpoint.Host), "."), ".local")
			if !isLocal || name == "" || strings.Contains(name, ".") {
				continue
			}
			if endpoint.Secret {
				endpoint.Host = diag.Masked
			}
			p.report(diag.Finding{
				Message: fmt.Sprintf("the state endpoint %s is a multicast DNS name", endpoint.Host),
				At:      label{Span: endpoint.Span, Message: "static Linux builds of Terraform and OpenTofu may not resolve this"},
				Help:    "use an address or a DNS name, or let systemd-resolved answer multicast names",
				Key:     endpoint.Setting,
			})
		}
	}
}
