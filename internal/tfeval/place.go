package tfeval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/internal/tfconfig"
)

// Place is where a provider creates and looks for objects. A field is "" if the credentials of the run decide it,
// and holds a partial.Unknown if the code decides it in a way that is not known.
type Place struct {
	// Account may also be a profile, a subscription or a project.
	Account, Region string
}

// anywhere stands for a part of a place that does not matter, since the name is unique without it.
const anywhere = "*"

// IsKnown reports whether nothing about the place is hidden.
func (p Place) IsKnown() bool { return partial.IsKnown(p.Account + p.Region) }

// NamesAccount reports whether an equal place is the same one, whatever credentials each unit is run with.
func (p Place) NamesAccount() bool { return p.Account != "" && p.IsKnown() }

var (
	accountInARN = regexp.MustCompile(`^arn:[^:]+:iam::([^:]+):`)
	awsRegion    = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)
)

func (r *resourceScope) place(scope nameScope) Place {
	if scope == inWorld {
		return Place{anywhere, anywhere}
	}
	facts, config := providers[providerName(r.Address.Resource.Type)], r.providerConfig()
	var place Place
	if config.isHidden() {
		// The alias is all that tells such configurations apart.
		_, alias, _ := strings.Cut(config.address, ".")
		place = Place{partial.Unknown + alias, partial.Unknown}
		if region := strings.ReplaceAll(alias, "_", "-"); awsRegion.MatchString(region) {
			place = Place{partial.Unknown, partial.Unknown + region}
		}
	}
	if account, isSet := r.firstSetting(config, facts.account); isSet {
		place.Account = account
		if inARN := accountInARN.FindStringSubmatch(account); inARN != nil && partial.IsKnown(inARN[1]) {
			place.Account = inARN[1]
		}
	}
	if scope == inAccount {
		place.Region = anywhere
	} else if region, isSet := r.firstSetting(config, facts.region); isSet {
		place.Region = region
	}
	return place
}

// isHidden reports whether the configuration may stand in code that cannot be read, or is one of several instances.
func (c providerConfig) isHidden() bool {
	if c.block != nil {
		return c.block.Attribute("for_each") != nil
	}
	hides := func(f *tfconfig.File) bool { return f.HidesSetUp || !f.IsWhole() }
	return strings.Contains(c.address, ".") || c.module.Incomplete != nil || slices.ContainsFunc(c.module.Files, hides)
}

// firstSetting returns the text of the first of some settings that the resource, its provider or Terragrunt gives.
func (r *resourceScope) firstSetting(config providerConfig, settings names) (string, bool) {
	for _, name := range settings.list() {
		value, isSet := r.Arguments.Attribute(name)
		if variable, isVariable := strings.CutPrefix(name, "$"); isVariable && r.ProviderEnv != nil {
			value, isSet = r.ProviderEnv(variable)
		} else if !isSet || !isGiven(value) {
			value, isSet = config.setting(name)
		}
		if isSet && isGiven(value) {
			r.noteComputed(value)
			return placeText(value), true
		}
	}
	return "", false
}

func placeText(v eval.Value) string {
	if elements, _ := v.Elements(); len(elements) == 1 {
		v = elements[0]
	}
	text := partial.Unknown
	if !v.Shape().IsCollection() && !v.Provenance().Has(unreliable) {
		text = v.PartialString()
	}
	// Two outputs that are not known, such as the ids of two new accounts, are not the same for that.
	isFromUnit := v.Provenance().Has(eval.Real) || slices.ContainsFunc(v.Provenance().Taints(), func(t eval.Taint) bool { return !t.Origin.Undecided })
	if !partial.IsKnown(text) && isFromUnit {
		text += fmt.Sprint(v.Identity())
		for _, taint := range v.Provenance().Taints() {
			text += taint.Origin.Text
		}
	}
	return text
}

// setting returns an argument of the provider's block, or with "a.b" one of the last nested block of a type.
func (c providerConfig) setting(path string) (eval.Value, bool) {
	if c.block == nil || c.block.Attribute("for_each") != nil {
		return unknown, false
	}
	name, inner, isNested := strings.Cut(path, ".")
	if a := c.block.Attribute(name); a != nil && !isNested {
		return c.module.local(a), true
	}
	for _, nested := range slices.Backward(c.block.Blocks) {
		if !isNested || tfconfig.NestedType(nested) != name {
			continue
		}
		list := onceWithReads(c.module.evaluation, &c.module.references, blockPart{block: nested}, unknown, func() eval.Value { return c.module.scope().nestedBlocks(nested) })
		blocks, isKnown := list.Elements()
		if !isKnown {
			return list, true
		}
		if len(blocks) > 0 {
			return blocks[len(blocks)-1].Attribute(inner)
		}
	}
	return unknown, false
}
