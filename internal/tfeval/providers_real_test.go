//go:build real

package tfeval_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
	"tglint/internal/tfeval"
)

// These tests take minutes, so only tools/release-check runs them.

type schema struct {
	Block struct {
		Attributes map[string]struct{ Computed bool }
		Blocks     map[string]json.RawMessage `json:"block_types"`
	}
}

func (s schema) bearsOut(c tfeval.Claim) bool {
	attribute, isAttribute := s.Block.Attributes[c.Attribute]
	return attribute.Computed || !c.IsComputed && (isAttribute || s.Block.Blocks[c.Attribute] != nil)
}

type providerSchema struct {
	Provider    schema
	Resources   map[string]schema `json:"resource_schemas"`
	DataSources map[string]schema `json:"data_source_schemas"`
}

func (p providerSchema) bearsOut(c tfeval.Claim) bool {
	return c.Kind == "provider" && p.Provider.bearsOut(c) ||
		c.Kind != "data" && p.Resources[c.Type].bearsOut(c) ||
		c.Kind != "resource" && p.DataSources[c.Type].bearsOut(c)
}

func TestSchemasWithProviders(t *testing.T) {
	installed := strings.Fields("archive aws azurerm google helm kubernetes local random tls vault")
	var code strings.Builder
	for _, name := range installed {
		fmt.Fprintf(&code, "provider %q {}\n", name)
	}
	tg := realtools.NewTerragrunt(t, "1.0.6", testtree.New(t, testtree.Files{"terragrunt.hcl": "", "main.tf": code.String()}))
	tg.UseProviders()
	if log, isReady := tg.Run("init"); !isReady {
		t.Fatal(log)
	}
	out, err := tg.Command("run", "--", "providers", "schema", "-json").Output()
	testtree.Must(t, err)
	var all struct {
		Providers map[string]providerSchema `json:"provider_schemas"`
	}
	testtree.Must(t, json.Unmarshal(out, &all))
	for _, claim := range tfeval.Claims() {
		name, _, _ := strings.Cut(claim.Type, "_")
		if slices.Contains(installed, name) && !all.Providers["registry.opentofu.org/hashicorp/"+name].bearsOut(claim) {
			t.Errorf("the schema does not bear out %+v", claim)
		}
	}
}

func TestPlansWithProviders(t *testing.T) {
	for _, c := range planModules(t, "plan_providers.txtar") {
		t.Run(c.name, func(t *testing.T) {
			realtools.InPrivateNetwork(t, func() {
				tg := realtools.NewTerragrunt(t, "1.0.6", c.write(t))
				tg.UseProviders()
				if strings.Contains(c.files["main.tf"], `"aws_`) {
					tg.UseMockOfAWS()
				}
				log, plans := tg.Run("plan")
				if plans != (c.verdict == "plans") {
					t.Fatalf("plans = %t:\n%s", plans, log)
				}
				testtree.Contains(t, log, strings.TrimSpace(c.files["error"]))
			})
		})
	}
}
