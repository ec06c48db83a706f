package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-version"

	"tglint/internal/modsource"
)

// defaultRegistry is Terragrunt's own default.
const defaultRegistry = "registry.opentofu.org"

// registry is one host's module service.
type registry struct {
	*Fetcher
	host, authorization string
	// withholdsToken is set if Terragrunt would send TG_TF_REGISTRY_TOKEN, and we do not.
	withholdsToken bool
}

func (f *Fetcher) newRegistry(host string, r request) registry {
	reg := registry{Fetcher: f, host: host}
	token := f.cliConfig().tokenFor(host)
	// Terragrunt's catch-all token is for its own sources, not for whatever a downloaded module calls.
	if token == "" && r.hops == 0 && strings.HasPrefix(r.Written, "tfr://") {
		token = strings.TrimSpace(f.env("TG_TF_REGISTRY_TOKEN"))
		reg.withholdsToken = token != "" && !f.trusts(host)
	}
	if token != "" && !reg.withholdsToken {
		reg.authorization = "Bearer " + token
	}
	return reg
}

// fromRegistry gets a module by the module registry protocol.
func (f *Fetcher) fromRegistry(ctx context.Context, r request, t *tree) (record modsource.Record, err error) {
	host := f.serverOf(r.Address)
	reg := f.newRegistry(host, r)
	module, err := reg.moduleURL(ctx, r.URL)
	if err != nil {
		return record, err
	}
	exact := strings.TrimSpace(strings.TrimPrefix(r.Ref, "="))
	if _, err := version.NewVersion(exact); err == nil && strings.Count(exact, ".") >= 2 {
		record.Resolved = exact
	} else if record.Resolved, err = reg.newest(ctx, module, r.Ref); err != nil {
		return record, err
	}
	if record.Moves = record.Resolved != exact; record.Resolved == r.held {
		return record, nil
	}
	p, err := reg.ask(ctx, module.JoinPath(record.Resolved, "download").String())
	if status, _ := errors.AsType[statusError](err); status.code == http.StatusNotFound && !record.Moves {
		// The registry may spell the same version with or without a v.
		if listed, unlisted := reg.newest(ctx, module, exact); unlisted != nil {
			err = unlisted
		} else if listed != exact {
			p, err = reg.ask(ctx, module.JoinPath(listed, "download").String())
		}
	}
	if err != nil {
		return record, err
	}
	var body struct{ Location string }
	_ = json.Unmarshal(p.body, &body) // A registry that sends the header sends no body.
	location := cmp.Or(p.header.Get(pointerHeader), body.Location)
	if location == "" {
		return record, fmt.Errorf("%s does not say where the module is kept", host)
	}
	kept, err := f.follow(ctx, r, p.url, location, t)
	record.Subdir = kept.Subdir
	return record, err
}

func (r registry) ask(ctx context.Context, address string) (page, error) {
	if r.authorization != "" && !strings.HasPrefix(address, "https://") {
		return page{}, fmt.Errorf("%s serves its modules over plain HTTP, where no token is sent", r.host)
	}
	p, err := r.getPage(ctx, address, r.authorization)
	if status, _ := errors.AsType[statusError](err); status.code == http.StatusUnauthorized || status.code == http.StatusForbidden {
		switch {
		case r.authorization != "":
			return p, fmt.Errorf("%w to the token that is set for it", err)
		case r.withholdsToken:
			return p, fmt.Errorf("%w; TG_TF_REGISTRY_TOKEN was not sent, since %w; set its token in %s", err, errNewHost(r.host), tokenVariable(r.host))
		case r.cliConfig().unreadable != "":
			return p, fmt.Errorf("%w; no token can be read from %s, since its syntax is wrong", err, r.cliConfig().unreadable)
		}
		return p, fmt.Errorf("%w; set its token in %s", err, tokenVariable(r.host))
	}
	return p, err
}

func (r registry) moduleURL(ctx context.Context, module string) (*url.URL, error) {
	service := r.services.Get(r.host+"\x00"+r.authorization, func() (found answer[string]) {
		found.value, found.err = r.discover(ctx)
		return found
	})
	if service.err != nil {
		return nil, service.err
	}
	base, err := url.Parse(service.value)
	if err != nil {
		return nil, err
	}
	return base.JoinPath(module), nil
}

// discover asks a host where its module service is.
func (r registry) discover(ctx context.Context) (string, error) {
	p, err := r.ask(ctx, "https://"+r.host+"/.well-known/terraform.json")
	if err != nil {
		return "", err
	}
	var services struct {
		Modules string `json:"modules.v1"`
	}
	if json.Unmarshal(p.body, &services) == nil && services.Modules != "" {
		if base, err := p.url.Parse(services.Modules); err == nil {
			return base.String(), nil
		}
	}
	return "", fmt.Errorf("%s is not a module registry", r.host)
}

// newest returns the highest version that fits a constraint. A prerelease fits only one that names it.
func (r registry) newest(ctx context.Context, module *url.URL, constraint string) (string, error) {
	wanted, err := version.NewConstraint(cmp.Or(constraint, ">= 0"))
	if err != nil {
		return "", fmt.Errorf("%q is not a version or a constraint", constraint)
	}
	p, err := r.ask(ctx, module.JoinPath("versions").String())
	if err != nil {
		return "", err
	}
	var list struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	if err := json.Unmarshal(p.body, &list); err != nil || len(list.Modules) == 0 {
		return "", fmt.Errorf("%s sends no list of versions", r.host)
	}
	var best *version.Version
	for _, listed := range list.Modules[0].Versions {
		if v, err := version.NewVersion(listed.Version); err == nil && wanted.Check(v) && (best == nil || v.GreaterThan(best)) {
			best = v
		}
	}
	if best == nil {
		return "", fmt.Errorf("%s has no version that fits %q", r.host, wanted.String())
	}
	return best.Original(), nil
}
