// Package limit holds the bounds on input, and the budget of a run. Go cannot recover from a stack
// overflow or from running out of memory, so each bound is checked before the work.
package limit

// Bounds on a file, checked before it is parsed.
const (
	ConfigBytes    = 2 << 20
	DataBytes      = 16 << 20
	Nesting        = 500
	OperatorChain  = 10_000
	TemplatePieces = 10_000
	NumberDigits   = 1_000
)

// Bounds on evaluation.
const (
	StringBytes = 16 << 20
	ValueNodes  = 1_000_000
	Steps       = 2_000_000
	// DataSteps is a second budget, for each piece of work on a value that takes more than LargeWork steps.
	DataSteps       = 2_000_000
	LargeWork       = 1_000
	EvaluationDepth = 25_000
	FormatWidth     = 65_536
	ConvertedItems  = 2_000
	ReadDepth       = 100
	StackDepth      = 20
	StackUnits      = 50_000
	ModuleDepth     = 8
	// Instances bounds one count or for_each, and UnitInstances all of them in one unit.
	Instances        = 10_000
	UnitInstances    = 50_000
	StepsPerInstance = 10
	// ModuleInstances bounds what comes of one call in the root module, at any depth.
	ModuleInstances = 2_000
	// BlockSteps bounds one expression, and the instances of one block, so that the rest of the module is still evaluated.
	BlockSteps = Steps / 4
)

// The budget of a run: some steps, and some more for each unit. A unit's FreeSteps do not count, so that no
// number of ordinary units is refused, and yet a few costly ones are soon.
const (
	FreeSteps       = 100_000
	RunSteps        = 20_000_000
	RunStepsPerUnit = 10_000
)

// Bounds on reading shell text.
const (
	ScriptBytes = 256 << 10
	ScriptSteps = 20_000
	ScriptDepth = 16
)
