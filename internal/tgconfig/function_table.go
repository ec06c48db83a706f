package tgconfig

import (
	"fmt"
	"maps"
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/terragrunt"
)

// functionNames lists all the functions of the newest release, in order.
var functionNames = slices.Sorted(slices.Values(slices.Concat(eval.PureFunctions(), eval.VolatileFunctions(), slices.Collect(maps.Keys(terragrunt.Functions)))))

// functionSince holds the release that brought each function.
var functionSince = func() map[string]terragrunt.Change {
	since := make(map[string]terragrunt.Change, len(functionNames))
	for _, name := range functionNames {
		since[name] = terragrunt.Functions[name].Since
	}
	return since
}()

// Lacks implements eval.FunctionTable.
func (s *scope) Lacks(function string) (message, assumption string) {
	version := s.Unit.Version
	since, exists := functionSince[function]
	if !version.Has(since) {
		return fmt.Sprintf("Terragrunt %s has no function %s(), which came in %s", version, function, since), ""
	}
	if exists {
		return "", ""
	}
	message = fmt.Sprintf("Terragrunt has no function %s()", function)
	if successor, isRenamed := terragrunt.RenamedFunctions[function]; isRenamed {
		return fmt.Sprintf("%s; it is now called %q", message, successor), ""
	}
	suggestion := diag.Suggest(function, functionNames)
	if suggestion == "" && !version.IsSurveyed() {
		assumption = fmt.Sprintf("a release after %s has it", terragrunt.Surveyed)
	}
	return message + suggestion, assumption
}
