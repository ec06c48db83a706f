package diff

import (
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// DropKind says how an input stops reaching the module.
type DropKind uint8

// The ways.
const (
	// Undeclared inputs have lost their variable.
	Undeclared DropKind = iota
	// Unset inputs are no longer given, so the default counts.
	Unset
	// Shadowed inputs lose some keys to the shallow merge of an include, and ShadowedInMerge ones to a map from elsewhere.
	Shadowed
	ShadowedInMerge
	// FallsBack is an input for which try or lookup no longer finds the value of a stack.
	FallsBack
	// Misspelt inputs are now set under a name that the module lacks, so the value of another file counts.
	Misspelt
)

// DroppedInput is an input that reached the module in the base, and whose place another value takes.
type DroppedInput struct {
	Kind DropKind
	Name string
	// At is the line to look at. Source is where the other value stands, or for Shadowed the lost one. It may be zero.
	At, Source diag.Span
	// Before and After are masked. After is what takes the place of the input.
	Before, After eval.Value
	// Replacement is the variable to set instead, or the misspelt input or stack value that is set. It may be "".
	Replacement string
	// WantedKey is the value of the stack that a FallsBack input looks for, or "".
	WantedKey string
	// Keys are those that a Shadowed input loses.
	Keys []string
	// Assumption is the possibility that nothing is lost, or "".
	Assumption string
}

func (u *unitComparison) findDroppedInputs() {
	if u.Before == nil || u.edits == nil {
		return
	}
	for _, change := range u.Changes {
		if change.Kind != Input {
			continue
		}
		before, after := u.before.input(change.Name), u.after.input(change.Name)
		if !before.reachesModule() || before.given.IsNull() {
			continue
		}
		d := DroppedInput{Name: change.Name, Before: change.Before, After: change.After, At: u.placeOfInput(change, after)}
		var isDropped bool
		switch {
		case !after.arrives:
			isDropped = before.variable != nil && u.describeUndeclared(&d, before, after)
		case !after.isSet:
			isDropped = u.describeUnset(&d, before, after)
		default:
			isDropped = u.describeShadowed(&d, before, after) || u.describeFallback(&d, before, after) || u.describeMisspelt(&d, before, after)
		}
		if after.given.OwnProvenance().Has(eval.Changeable) || before.given.OwnProvenance().Has(eval.Changeable) {
			d.Assumption = "the environment of the real run sets it"
		} else if after.arrives && after.variable == nil {
			d.Assumption = "the module, which could not be read, does not use it"
		}
		if isDropped {
			d.Before, d.After = d.Before.Detached(), d.After.Detached()
			u.DroppedInputs = append(u.DroppedInputs, d)
		}
	}
}

func (u *unitComparison) placeOfInput(change Change, after input) diag.Span {
	if at := u.after.plan.AssignmentSpan(change.Name); at.Filename != "" {
		return at
	}
	if after.isSet {
		return u.after.evaluation.InputSpan(change.Name)
	}
	for _, cause := range change.Causes {
		if !isCodeFile(cause.File) {
			return u.edits.span(cause.File, cause.place)
		}
	}
	return u.after.evaluation.InputSpan("")
}

func (u *unitComparison) describeUnset(d *DroppedInput, before, after input) bool {
	if after.variable == nil || after.variable.IsRequired() || eval.Compare(before.value, after.value) != eval.Different {
		return false
	}
	isUsed := func(name string) bool { return len(u.after.references()[name]) > 0 }
	if !isUsed(d.Name) && len(u.before.references()[d.Name]) == 0 {
		return false
	}
	d.Kind, d.Source = Unset, after.variable.Span
	if d.Replacement = u.misspellingOf(d.Name); d.Replacement != "" {
		d.At = u.after.evaluation.InputSpan(d.Replacement)
	}
	// The value may have moved to a new variable that the unit sets, while the old one stays for other callers.
	return d.Replacement != "" || len(u.effectsOf(d.Name)) > 0 || len(u.NotCompared) > 0 || u.has(Setting)
}

// misspellingOf returns an input of a similar name that the change adds and that the module ignores, or "".
func (u *unitComparison) misspellingOf(variable string) string {
	return diag.Nearest(variable, slices.DeleteFunc(u.after.evaluation.Inputs.Keys(), func(name string) bool {
		return u.after.module.Variable(name) != nil || u.before.input(name).isSet || u.after.hidesInput(name)
	}))
}

func (u *unitComparison) describeMisspelt(d *DroppedInput, before, after input) bool {
	if after.variable == nil || eval.Compare(before.value, after.value) != eval.Different {
		return false
	}
	name := u.misspellingOf(d.Name)
	misspelt, isSet := u.after.evaluation.Inputs.Attribute(name)
	if !isSet || misspelt.SetAt().Filename == "" || after.given.SetAt().Filename == before.given.SetAt().Filename {
		return false
	}
	d.Kind, d.Replacement, d.At, d.Source = Misspelt, name, misspelt.SetAt(), after.given.SetAt()
	return true
}

// effectsOf lists the differences whose old value was made from a variable.
func (u *unitComparison) effectsOf(name string) []Difference {
	return slices.DeleteFunc(slices.Clone(u.effects), func(d Difference) bool {
		causes := d.Before.Causes()
		return !slices.ContainsFunc(u.before.references()[name], func(at diag.Span) bool { return covers(causes, at) })
	})
}

func (u *unitComparison) describeUndeclared(d *DroppedInput, before, after input) bool {
	effects := u.effectsOf(d.Name)
	if len(effects) == 0 && len(u.NotCompared) == 0 && !u.has(Setting) {
		return false
	}
	d.Kind, d.Replacement = Undeclared, u.replacementFor(d.Name, effects)
	if d.Replacement != "" {
		next := u.after.input(d.Replacement)
		d.Source, d.After = next.variable.Span, masked(d.Replacement, next.value)
		if d.Before.Provenance().Has(eval.Secret) {
			d.After = asSecret(d.After)
		}
		return !next.isSet && !next.variable.IsRequired() && eval.Compare(before.value, next.value) != eval.Same && !isSameText(before.value, next.value)
	}
	// With no variable in its place, the input is lost only if the unit still sets it, and has not just given up the feature.
	i := slices.IndexFunc(effects, func(d Difference) bool {
		return d.IsCertain && d.Path != "" && (!d.After.IsNull() || u.has(Source))
	})
	if i < 0 || !after.isSet {
		return false
	}
	d.After = effects[i].After
	return true
}

// replacementFor finds the new variable that takes the place of an old one: by what it feeds, by its name and by its description.
func (u *unitComparison) replacementFor(old string, effects []Difference) (best string) {
	feeds := map[string]bool{}
	for _, d := range effects {
		for _, name := range u.after.variablesBehind(d.After) {
			feeds[name] = true
		}
	}
	description, bestScore := u.before.description(old), 0
	for _, name := range u.after.module.Variables.Names {
		if u.before.module.Variable(name) != nil {
			continue
		}
		shared, all := sharedWords(old, name)
		isPart := shared == min(strings.Count(old, "_"), strings.Count(name, "_"))+1
		hasSameDescription := description != "" && description == u.after.description(name)
		if !feeds[name] && !hasSameDescription && (!isPart || len(effects) > 0) {
			continue
		}
		score := 1 + 100*shared/all
		for _, holds := range []bool{feeds[name], hasSameDescription} {
			if holds {
				score += 100
			}
		}
		if score > bestScore {
			best, bestScore = name, score
		}
	}
	return best
}

// sharedWords counts the words that two names have in common, and all their different words.
func sharedWords(a, b string) (shared, all int) {
	left, right := strings.Split(a, "_"), strings.Split(b, "_")
	for _, word := range left {
		if slices.Contains(right, word) {
			shared++
		}
	}
	return shared, max(1, len(left)+len(right)-shared)
}

// describeShadowed finds the keys that a map still has where it is inherited from, and that the new value hides.
func (u *unitComparison) describeShadowed(d *DroppedInput, before, after input) bool {
	if after.given.Shape() != eval.Mapping || !after.given.IsKnown() || len(after.given.Keys()) == 0 || isSecretAsWhole(before.given) {
		return false
	}
	for _, weaker := range after.given.Overridden() {
		for _, key := range before.given.PublicKeys() {
			was, _ := before.given.Attribute(key)
			inherited, isInherited := weaker.Attribute(key)
			_, isKept := after.given.Attribute(key)
			// A key that the unit repeated and now leaves out was not inherited.
			if isInherited && !isKept && inherited.SetAt().Filename == was.SetAt().Filename && !slices.Contains(d.Keys, key) {
				d.Kind, d.Keys, d.Source = Shadowed, append(d.Keys, key), inherited.SetAt()
			}
		}
	}
	if len(d.Keys) == 0 {
		return false
	}
	d.Source = u.edits.span(d.Source.Filename, d.Source.Start.Line)
	if at := after.given.SetAt(); at.Filename != "" && !covers([]eval.Lines{linesAt(d.At)}, at) {
		d.Kind, d.At = ShadowedInMerge, u.edits.span(at.Filename, at.Start.Line)
	}
	return true
}
