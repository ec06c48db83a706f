package tgconfig

import (
	"regexp"
	"slices"
	"strings"

	"tglint/internal/backend"
	"tglint/internal/eval"
	"tglint/internal/source"
)

var accountSetting = regexp.MustCompile(
	`(?im)^\W*(\w*(?:profile|role_arn|account_ids?|account_name|subscription_id|project|project_id|tenant_id|credentials))\W*=[ \t]*(.*)$`)

// StateIdentity is what tells whether a unit's state is another's, where that depends on the credentials or the variables of a run.
type StateIdentity struct {
	// Location is the state's address, with a placeholder for each variable and lookup that is not known.
	Location backend.Address
	// Address is Location as a key of the index of warm runs. It is "" if anything else is not known.
	Address string
	// Account holds the settings that pick an account.
	Account string
	// ReadSet may hold more than the unit's own, since a placeholder can lead to another file.
	ReadSet *source.ReadSet
}

// StateIdentities returns a function that evaluates a unit anew, to tell what the unknown parts of its state's address are made of.
func (l *Loader) StateIdentities() func(dir string) StateIdentity {
	context := l.context
	context.usesPlaceholders = true
	other := NewLoader(l.snapshot, context)
	other.stacks, other.mixedMaps = l.stacks, l.mixedMaps
	return func(dir string) (identity StateIdentity) {
		r := other.newRun(dir, nil)
		r.protect(func() {
			r.evaluateUnit()
			s := r.Unit.State
			if s == nil {
				return
			}
			identity.Location = s.Location
			if s.Location.IsKnown() {
				identity.Address, identity.Account = s.Address, r.root.wholeView(nil).accountChoice()
			}
		})
		identity.ReadSet = r.Unit.ReadSet
		return identity
	}
}

// accountChoice lists the roles, profiles and account numbers that the backend, the providers and the inputs name.
func (v view) accountChoice() string {
	var code []string
	if l, a := v.topAttribute("iam_role"); a != nil {
		code = append(code, "role_arn = "+l.attribute(a, inFlags).PartialString())
	}
	state, _ := v.remoteState()
	settings, _ := state.Attribute("config")
	role, _ := settings.Attribute("assume_role")
	mappings := []eval.Value{settings, role, v.Inputs}
	for _, l := range v.layers {
		if terraform := l.doc.body.Block("terraform"); terraform != nil {
			for _, block := range terraform.Blocks {
				mappings = append(mappings, l.attribute(block.Attribute("env_vars"), atRunTime))
			}
		}
	}
	for _, mapping := range mappings {
		for pair := range slices.Chunk(textsIn(asMapping(mapping)), 2) {
			code = append(code, strings.Join(pair, " = "))
		}
	}
	for _, g := range v.generatedFiles {
		code = append(code, g.text())
	}
	return strings.Join(accountSetting.FindAllString(strings.Join(code, "\n"), -1), "\n")
}

// placeholderFor is the text that takes the place of an unset variable, or of a lookup of the account.
func placeholderFor(name string) string { return "stand-in-" + name }
