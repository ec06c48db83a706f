package tfeval

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/git"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// Overrides is what may outrank a unit's inputs, besides the variable files of its module.
type Overrides struct {
	// Env returns what TF_VAR_name holds in the environment. It may be nil.
	Env func(name string) (eval.Value, bool)
	// EnvVars come from env_vars, and Flags from the command line. In both, the later wins.
	EnvVars, Flags []Argument
	// Generated holds what the text of each file depends on that is surely generated.
	Generated map[string]eval.Provenance
	// Unknown is set if a hook or the environment may set any variable, and ForOthers if extra_arguments do for another command.
	Unknown, ForOthers bool
}

// Argument sets one variable, or names a file of them. With neither, it may do anything.
type Argument struct {
	Variable, File string
	// Setting names the way in which a variable is set.
	Setting string
	// Value is the variable's text, or the file's path.
	Value eval.Value
	Span  diag.Span
	// IsOptional is set for a file that is passed over if it is not there.
	IsOptional bool
}

// nullsFile is where Terragrunt puts the inputs that are null, since the environment cannot carry them.
const nullsFile = ".terragrunt-null-vars.auto.tfvars.json"

// varReader gathers a unit's assignments, from the weakest to the strongest.
type varReader struct {
	*evaluation
	assignments
}

func (e *evaluation) readAssignments() *assignments {
	overrides := e.Overrides
	r := &varReader{e, assignments{inputs: e.Inputs, env: overrides.Env, isSetForOthers: overrides.ForOthers}}
	if e.ForAnyRun {
		r.unsetFlags = eval.Varies
	}
	r.readArguments(overrides.EnvVars)
	for _, name := range r.automaticFiles() {
		if name == nullsFile {
			r.assignNulls()
		} else {
			r.readFromCopy(name, eval.Provenance{})
		}
	}
	r.readArguments(overrides.Flags)
	if overrides.Unknown {
		r.open()
	}
	return &r.assignments
}

// automaticFiles lists the variable files of the working copy in the order of loading.
func (r *varReader) automaticFiles() []string {
	names := map[string]bool{nullsFile: true}
	for _, dir := range r.copy.Origins(r.copy.Dir()) {
		for _, entry := range r.Loader.FS.List(dir, tfconfig.IsVarFile) {
			if entry.Kind != source.Dir {
				names[entry.Name] = true
			}
		}
	}
	for _, g := range r.copy.GeneratedIn(r.copy.Dir()) {
		if tfconfig.IsVarFile(g.Name) {
			names[g.Name] = true
		}
	}
	rank := func(name string) string {
		if !strings.Contains(name, ".auto.") {
			return "0" + name
		}
		return "1" + name
	}
	return slices.SortedFunc(maps.Keys(names), func(a, b string) int { return strings.Compare(rank(a), rank(b)) })
}

// assignNulls lets the inputs that are null outrank all that was read so far.
func (r *varReader) assignNulls() {
	for name := range r.set {
		if v, isInput := r.inputs.Attribute(name); isInput && v.IsNull() {
			delete(r.set, name)
		}
	}
	if r.env == nil {
		return
	}
	env, inputs := r.env, r.inputs
	r.env = func(name string) (eval.Value, bool) {
		text, isSet := env(name)
		if !isSet {
			return text, false
		}
		v, isInput := inputs.Attribute(name)
		return text, !isInput || !v.IsNull()
	}
}

func (r *varReader) readArguments(arguments []Argument) {
	for _, a := range arguments {
		switch {
		case a.Variable != "":
			r.assign(a.Variable, Assignment{By: a.Setting, Span: a.Span, Value: a.Value, isText: true})
		case a.File == "" || !partial.IsKnown(a.File) || a.Value.Provenance().Has(eval.Assumed):
			r.open()
		default:
			r.readNamedFile(a)
		}
	}
}

func (r *varReader) readNamedFile(a Argument) {
	path, provenance := filepath.Clean(a.File), a.Value.Provenance().Control()
	if filepath.IsLocal(path) && !a.IsOptional && r.readFromCopy(path, provenance) {
		return
	}
	switch path = source.Join(r.copy.UnitDir, path); {
	case !filepath.IsAbs(a.File) || !r.Loader.FS.MayRead(r.Loader.FS.NoteFile(path)):
		// Terragrunt looks for an optional file from wherever it was started, and Terraform from the cache.
		r.open()
	case r.Loader.FS.Kind(path) != source.Missing:
		r.readFile(path, provenance)
	case !a.IsOptional || provenance.Has(eval.Changeable) || git.IsIgnored(r.Loader.FS, path) || r.generated(filepath.Base(path)) != nil:
		r.open()
	case !source.Within(path, r.copy.UnitDir):
		r.absent = append(r.absent, path)
	}
}

func (r *varReader) generated(name string) *tfconfig.Generated {
	return r.copy.GeneratedAt(filepath.Join(r.copy.Dir(), name))
}

// readFromCopy reads a file of the working copy, and reports whether there is one.
func (r *varReader) readFromCopy(name string, provenance eval.Provenance) bool {
	g := r.generated(name)
	origin, isCopied := r.copy.CopiedFrom(r.Loader.FS, filepath.Join(r.copy.Dir(), name))
	if isCopied && (g == nil || g.KeepsExisting) {
		r.readFile(origin, provenance)
		return true
	}
	if g == nil {
		return false
	}
	ofText, isSure := r.Overrides.Generated[name]
	root, fault := parser.Parse(name, []byte(g.Contents))
	if !isSure || fault != nil {
		r.open()
		return true
	}
	r.assignAll(root, func(a *parser.Attribute, v eval.Value) Assignment {
		if !partial.IsKnown(string(a.Range.SliceBytes([]byte(g.Contents)))) || !partial.IsKnown(string(v.JSON())) {
			v = eval.Unknown(eval.Provenance{})
		}
		return Assignment{By: "the generated " + name, Span: g.Span, Value: v.With(provenance.Join(ofText))}
	})
	return true
}

func (r *varReader) readFile(path string, provenance eval.Provenance) {
	target := r.Loader.FS.NoteFile(path)
	content, err := r.Loader.FS.Read(target)
	root, fault := parser.Parse(target, content)
	if err != nil {
		r.noteUnread(target, err)
	} else if fault != nil && fault.Limit {
		r.noteUnread(target, fault)
	}
	if err != nil || fault != nil {
		r.open()
		return
	}
	r.assignAll(root, func(a *parser.Attribute, v eval.Value) Assignment {
		return Assignment{By: filepath.Base(target), Span: a.NameRange, Value: v.With(provenance)}
	})
}

func (r *varReader) assignAll(root *parser.Block, describe func(*parser.Attribute, eval.Value) Assignment) {
	if len(root.Blocks) > 0 {
		r.open()
	}
	for _, a := range root.Attributes {
		if !partial.IsKnown(a.Name) {
			r.open()
			continue
		}
		r.assign(a.Name, describe(a, r.ev.Bounded(tfconfig.Constant(r.ev, a.Expr), a.NameRange)))
	}
}
