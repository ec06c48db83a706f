package check_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tglint/internal/eval"
	"tglint/internal/lint"
	"tglint/internal/model"
	"tglint/internal/settings"
	"tglint/internal/testtree"
)

// A condition is decided on the unit as it was loaded, where that is enough. No fixture may then show other values than list does.
func TestChecksSeeWhatListShows(t *testing.T) {
	t.Parallel()
	compared := 0
	for _, fixture := range testtree.CaseDirs(t) {
		files := testtree.Load(t, fixture)
		if _, hasSettings := files[settings.FileName]; hasSettings {
			continue
		}
		dir := testtree.New(t, files)
		session, result := testtree.Lint(t, dir, lint.Options{})
		var checks strings.Builder
		for u := range session.Models(result) {
			checkShape(t, u.Value(), model.UnitShape)
			for _, part := range model.UnitShape.Names() {
				v := u.Operands(model.Parts{part: true})[part]
				if !v.IsWhollyKnown() || v.Provenance().Has(eval.Secret) || !json.Valid(v.JSON()) {
					continue
				}
				compared++
				fmt.Fprintf(&checks, "check \"%s-%d\" {\n  condition = unit.path != %s || jsonencode(unit.%s) == jsonencode(jsondecode(%s))\n  error_message = jsonencode(unit.%[4]s)\n}\n",
					part, compared, settings.Quote(u.Path), part, settings.Quote(string(v.JSON())))
			}
		}
		testtree.Write(t, dir, testtree.Files{settings.FileName: checks.String()})
		name := filepath.Base(fixture)
		testtree.Equal(t, name+": "+verdicts(testtree.Lint(t, dir, lint.Options{})), name+": ")
	}
	testtree.Equal(t, compared > 1000, true)
}

func checkShape(t *testing.T, v eval.Value, shape *model.Shape) {
	t.Helper()
	elements, _ := v.Elements()
	for _, element := range elements {
		if shape.Kind == model.List {
			checkShape(t, element, shape.Element)
		}
	}
	if shape.Kind == model.Object && !v.IsNull() {
		testtree.Equal(t, fmt.Sprint(v.Keys()), fmt.Sprint(shape.Names()))
		for name, part := range v.Attributes() {
			checkShape(t, part, shape.Attributes[name])
		}
	}
}
