package check_test

import (
	"fmt"
	"testing"

	"tglint/internal/check"
	"tglint/internal/settings"
	"tglint/internal/testtree"
	"tglint/internal/tgconfig"
)

func block(condition, message string) string {
	return fmt.Sprintf("check \"c\" {\n  condition = %s\n  error_message = %s\n}\n", condition, message)
}

func TestMistakesAreFoundWithoutAUnit(t *testing.T) {
	for condition, want := range map[string]string{
		`unit.inptus.a == 1`:                                         `unit has no attribute "inptus"; did you mean "inputs"?`,
		`try(unit.sorce.ref, "") == ""`:                              `did you mean "source"?`,
		`!can(unit.source.reff)`:                                     `unit.source has no attribute "reff"; did you mean "ref"?`,
		`true || unit["pth"] == ""`:                                  `did you mean "path"?`,
		`true ? true : unit.state.adress == ""`:                      `did you mean "address"?`,
		`lookup(unit.source, "version", "") == ""`:                   `expected one of address, dir, ref`,
		`alltrue([for d in unit.dependencies : d.pth == ""])`:        `an entry of unit.dependencies has no attribute "pth"`,
		`alltrue([for r in unit.resources : true if r.typ == ""])`:   `did you mean "type"?`,
		`length(unit.resources[*].argument) == 0`:                    `did you mean "arguments"?`,
		`length([for u in units : u.source.reff]) == 0`:              `did you mean "ref"?`,
		`can(flatten([for u in units : u.resources])[0].adress)`:     `did you mean "address"?`,
		`can(concat(unit.resources, unit.data_sources)[0].typ)`:      `did you mean "type"?`,
		`can({ for u in units : u.path => u }["a"].inptus)`:          `did you mean "inputs"?`,
		`can(one([for d in try(unit.dependencies, []) : d]).nam)`:    `did you mean "name"?`,
		`can(try(unit.source, {}).reff)`:                             `did you mean "ref"?`,
		`can(unit.dependencies.vpc)`:                                 `a list has no attribute "vpc"`,
		`can(unit.path.name)`:                                        `a string has no attribute`,
		`can(unti.path)`:                                             `unknown variable "unti"; did you mean "unit"?`,
		`can(inputs.a)`:                                              `did you mean "unit.inputs"?`,
		`!can(startwith(unit.path, "a"))`:                            `did you mean "startswith"?`,
		`!can(file("a"))`:                                            `unknown function "file"`,
		`!can(startswith(unit.path))`:                                `startswith takes 2 arguments, not 1`,
		`!can(regex("(", unit.path))`:                                `missing closing )`,
		`!can(regex("main", unit.source))`:                           `argument 2 of regex must be a string, not an object`,
		`unit.source != "main"`:                                      `an object never equals a string`,
		`!contains(unit.dependencies, "dev/vpc")`:                    `never equals a string`,
		`!contains(unit.path, "dev")`:                                `did you mean "strcontains"?`,
		`unit.path`:                                                  `must be true or false, not a string`,
		`[for d in unit.dependencies : startswith(d.path, "prod/")]`: `did you mean alltrue`,
	} {
		_, err := settings.Parse("f.hcl", []byte(block(condition, `"m"`)))
		testtree.Contains(t, fmt.Sprint(condition, " gives ", err), "f.hcl:2: check.c: ", want)
	}
}

func TestMistakesInTheBlock(t *testing.T) {
	for text, want := range map[string]string{
		block("true", `"${unit.pth}"`):                `:3: check.c: unit has no attribute "pth"`,
		block("true", "unit.inputs"):                  ":3: check.c: error_message must be a string",
		block("true", `""`) + block("true", `""`):     `:5: there are two checks named "c"`,
		`check "c" { condition = true }`:              "needs condition and error_message",
		`check "c" { conditon = true }`:               `did you mean "condition"?`,
		`check "a b" {}`:                              "needs a name",
		"rule \"check.d\" {}\n" + block("true", `""`): `unknown rule "check.d"`,
	} {
		_, err := settings.Parse("f.hcl", []byte(text))
		testtree.Contains(t, fmt.Sprint(err), want)
	}
}

func TestOnlyWhatIsReadIsKept(t *testing.T) {
	for condition, want := range map[string]tgconfig.Keep{
		`unit.source != null && length(units) > 0`:          {},
		`alltrue([for unit in units : can(unit.inputs.a)])`: {Inputs: true},
		`length(unit.providers) == 0`:                       {Plan: true},
		`jsonencode(unit) != ""`:                            {Inputs: true, Plan: true},
		`can(unit[lower("A")])`:                             {Inputs: true, Plan: true},
		`can([unit, 1][0].inputs)`:                          {Inputs: true, Plan: true},
	} {
		read, err := settings.Parse("f.hcl", []byte(block(condition, `"m"`)))
		testtree.Must(t, err)
		keep := check.Keep([]*check.Check{read.Checks[0].Check}, check.Options{})
		testtree.Equal(t, [3]bool{keep.Any, keep.Inputs, keep.Plan}, [3]bool{true, want.Inputs, want.Plan})
	}
}
