package tfeval

import (
	"cmp"
	"strings"
)

// Claim says that a block of a provider's schema has an attribute or a nested block.
type Claim struct {
	// Kind is "resource", "data", "either" or "provider". Type is the name of the provider for the last.
	Kind, Type, Attribute string
	IsComputed            bool
}

// Claims lists what the tables in providers.go take the schemas to hold.
func Claims() (claims []Claim) {
	add := func(kind, name string, attributes names, isComputed bool) {
		for _, attribute := range attributes.list() {
			if outer, _, _ := strings.Cut(attribute, "."); !strings.HasPrefix(outer, "$") {
				claims = append(claims, Claim{kind, name, outer, isComputed})
			}
		}
	}
	for name, facts := range resourceTypes {
		found := cmp.Or(facts.finds, name)
		add("resource", name, facts.computed, true)
		add("either", name, facts.identifiers+" "+facts.sensitive+" "+facts.reads+" "+facts.writes, false)
		for _, pair := range facts.lookedUpBy.list() {
			asked, own, _ := strings.Cut(pair, "=")
			add("data", name, names(asked), false)
			add("resource", found, names(cmp.Or(own, asked)), false)
		}
		add("resource", found, names(facts.within), false)
		if facts.isTagged {
			add("resource", found, "tags", false)
		}
		if facts.isTagged || facts.ifAbsent != 0 {
			add("data", name, "id", false)
		}
	}
	for name, facts := range providers {
		add("provider", name, facts.server+" "+facts.configFile+" "+facts.account+" "+facts.checked, false)
	}
	return claims
}
