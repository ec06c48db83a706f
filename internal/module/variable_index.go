package module

import (
	"maps"
	"slices"
	"sync"

	"tglint/internal/eval"
	"tglint/internal/source"
)

// variableIndex answers questions about all variables of a file, so that no unit has to go through them.
type variableIndex struct {
	// required are those with no default.
	required []string

	once sync.Once
	// inEnvironment are those that a TF_VAR_ sets, which is the same for all units of a run.
	inEnvironment []string
	// likely holds the names that a word may be a slip for, in order.
	likely source.Cache[string, []string]
}

func (f *file) indexVariables() {
	for name, v := range f.variables {
		if v.defaultValue == nil {
			f.index.required = append(f.index.required, name)
		}
	}
}

// variablesInEnvironment calls env for each that is set, since that is how a unit comes to hang on it.
func variablesInEnvironment(files []*file, env func(name string) (eval.Value, bool)) (names []string) {
	if env == nil {
		return nil
	}
	for _, f := range files {
		f.index.once.Do(func() {
			for name := range f.variables {
				if _, isSet := env(name); isSet {
					f.index.inEnvironment = append(f.index.inEnvironment, name)
				}
			}
		})
		for _, name := range f.index.inEnvironment {
			env(name)
			names = append(names, name)
		}
	}
	return names
}

// maxWords bounds the table where each unit has undeclared inputs of its own.
const maxWords = 4096

// likelyUnset returns the variable with no value that an undeclared input is a slip for, or "".
func likelyUnset(word string, files []*file, given *assignments) (meant string) {
	for _, f := range files {
		if len(f.variables) == 0 {
			continue
		}
		f.index.likely.Trim(maxWords)
		likely := f.index.likely.Get(word, func() []string { return slices.Sorted(likelyNames(word, maps.Keys(f.variables))) })
		if i := slices.IndexFunc(likely, func(name string) bool { return !given.isSet(name) }); i >= 0 && (meant == "" || likely[i] < meant) {
			meant = likely[i]
		}
	}
	return meant
}

// unsetRequired lists the variables that have neither a value nor a default.
func (m *Module) unsetRequired(files []*file, given *assignments) (names []string) {
	for _, f := range files {
		for _, name := range f.index.required {
			if !given.isSet(name) && m.Variable(name).defaultValue == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
