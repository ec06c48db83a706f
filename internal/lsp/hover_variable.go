package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/redact"
	"tglint/internal/report"
	"tglint/internal/simulate"
)

const (
	// maxHoverUnits bounds the units that a hover evaluates, and maxHoverValues the values that it lists.
	maxHoverUnits  = 50
	maxHoverValues = 12
	variableWidth  = 100
)

// variable returns the variable of a module that is named or declared under the cursor.
func (c *cursor) variable() (string, bool) {
	if len(c.names) > 1 && c.names[0] == "var" {
		return c.names[1], true
	}
	return c.block.Label(), c.block.Type == "variable" && c.isIn(c.block.Header)
}

// setting is what one unit, or one module call in it, gives a variable.
type setting struct{ user, value string }

// variableLines shows a variable's value in each unit that uses the module. Units with the same value share a line.
func (s *server) variableLines(c *cursor) []string {
	name, isVariable := c.variable()
	if !isVariable {
		return nil
	}
	readers := slices.DeleteFunc(s.readers(c.file), func(r reader) bool { return !r.unit.IsDeployed() })
	var values []string
	users := map[string][]string{}
	for _, r := range readers[:min(len(readers), maxHoverUnits)] {
		for _, set := range r.settingsOf(filepath.Dir(c.path), name) {
			if users[set.value] == nil {
				values = append(values, set.value)
			}
			users[set.value] = slices.Compact(append(users[set.value], set.user))
		}
	}
	if len(values) == 0 {
		return nil
	}
	lines := []string{"var." + name + ", once all is applied"}
	for _, value := range values[:min(len(values), maxHoverValues)] {
		lines = append(lines, "= "+value, "    in "+diag.List(users[value], 6))
	}
	if len(values) > maxHoverValues {
		lines = append(lines, "and "+diag.Count(len(values)-maxHoverValues, "more value"))
	}
	if len(readers) > maxHoverUnits {
		lines = append(lines, fmt.Sprintf("These are the first %d of %d units.", maxHoverUnits, len(readers)))
	}
	return lines
}

// settingsOf returns what a unit gives a variable of the module in a directory, as its root module or through calls.
func (r reader) settingsOf(dir, name string) (settings []setting) {
	e := r.simulation.Second.Evaluate(r.unit)
	if e.Plan == nil || e.Unit.Module == nil {
		return nil
	}
	shown := func(v eval.Value) string {
		isCredential := func(key, text string) bool { return redact.IsCredential(cmp.Or(key, name), text) }
		return report.Outcome(v.WithSecrets(isCredential), variableWidth)
	}
	if declared := e.Unit.Module.Variable(name); declared != nil && filepath.Dir(declared.Span.Filename) == dir {
		value, _ := e.Plan.Variable(name)
		text := shown(simulate.Masked(e.Unit.Module, name, value.Bounded()))
		if slices.Contains(e.Unit.Module.Unset, name) {
			text = "not set"
		}
		settings = append(settings, setting{r.unit.Name, text})
	}
	for _, called := range e.Plan.CalledVariables(dir, name) {
		settings = append(settings, setting{r.unit.Name + " (" + called.Call + ")", shown(called.Value)})
	}
	return settings
}
