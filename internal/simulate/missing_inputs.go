package simulate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/source"
	"tglint/internal/text"
	"tglint/internal/tfconfig"
	"tglint/internal/tfeval"
)

// MissingInput is a required variable that nothing in the tree sets.
type MissingInput struct {
	*tfconfig.Variable
	// IsSecret is set for one that is likely kept out of the tree on purpose.
	IsSecret bool
}

var secretName = regexp.MustCompile(`(?i)(^|_)(password|passwd|pass|passphrase|secret|token|pat|license|(api|access|secret|private|license|app)_?key)$|credentials`)

// MissingInputs yields the required variables that get no value in each unit.
func (r *Result) MissingInputs(yield func(*Unit, MissingInput) bool) {
	search := variableSearch{Result: r, byDir: map[string]*suppliedVariables{}}
	for _, u := range r.Units {
		if !u.hasSureModule() || len(u.Module.Unset) == 0 || r.mayGetVariablesLater(u) {
			continue
		}
		for _, name := range u.Module.Unset {
			if u.hasMisspelt(name) || search.isSupplied(u, name) {
				continue
			}
			variable := u.Module.Variable(name)
			if !yield(u, MissingInput{variable, variable.Sensitive || secretName.MatchString(name)}) {
				return
			}
		}
	}
}

// mayGetVariablesLater reports whether a remote workspace holds variables, or a unit writes a file of them.
func (r *Result) mayGetVariablesLater(u *Unit) bool {
	if backend := u.Module.Backend; backend != nil && (backend.Type == "remote" || backend.Type == "cloud") {
		return true
	}
	if u.State != nil && u.State.Type == "remote" {
		return true
	}
	for path := range r.products().files {
		if slices.Contains(u.Module.AbsentVarFiles, path) || filepath.Dir(path) == u.Dir && strings.Contains(filepath.Base(path), ".tfvars") {
			return true
		}
	}
	return false
}

// hasMisspelt reports whether an input that was meant for a variable has a hazard of its own.
func (u *Unit) hasMisspelt(variable string) bool {
	return slices.ContainsFunc(u.Misspellings(), func(m tfeval.Misspelling) bool { return m.Attribute == "" && m.Meant == variable }) ||
		slices.ContainsFunc(u.DroppedInputs, func(d DroppedInput) bool { return diag.Nearest(d.Use.Name, u.Module.Variables.Names) == variable })
}

// variableSearch looks for the variables that pipelines, scripts and instructions pass to Terragrunt.
type variableSearch struct {
	*Result
	byDir map[string]*suppliedVariables
}

type suppliedVariables struct {
	names []string
	// isOpen is set where a file of variables is passed, or their names are computed.
	isOpen bool
}

var (
	instructionName = regexp.MustCompile(`(?i)^\.?env(rc)?\b|\.(env|md|toml)$`)
	varFileSample   = regexp.MustCompile(`\.tfvars(\.json)?[._-](example|sample|template|tpl|tmpl|dist|enc)$|(example|sample|template)\.tfvars$`)
	passedVariable  = regexp.MustCompile(`TF_VAR_([\w-]+)|-var[= ]+\\?["']?([\w-]+)=`)
	passedAnything  = regexp.MustCompile(`TF_VAR_["']?[$%{]|-var-file|prefix:\s*["']?TF_VAR_|>\s*\S*(terraform|\.auto)\.tfvars`)
)

func (s variableSearch) isSupplied(u *Unit, name string) bool {
	supplies := func(dir string) bool {
		if s.byDir[dir] == nil {
			s.byDir[dir] = s.read(dir)
		}
		return s.byDir[dir].isOpen || slices.Contains(s.byDir[dir].names, name)
	}
	if dir := u.Module.SourceDir; s.hasVarFileSample(u.Dir) || dir != "" && !source.InRevision(dir) && s.hasVarFileSample(dir) {
		return true
	}
	for top, more := u.Dir, true; more && source.Within(top, s.Files.Root().Dir); top, more = source.Parent(top) {
		if slices.ContainsFunc(scriptDirs, func(dir string) bool { return supplies(filepath.Join(top, dir)) }) || supplies(filepath.Join(top, "docs")) {
			return true
		}
	}
	return false
}

// hasVarFileSample reports whether a folder shows that each user writes a variable file of their own.
func (s variableSearch) hasVarFileSample(dir string) bool {
	entries, _ := s.Files.List(dir)
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return varFileSample.MatchString(e.Name) })
}

func (s variableSearch) read(dir string) *suppliedVariables {
	supplied := &suppliedVariables{}
	entries, _ := s.Files.List(dir)
	for _, entry := range entries {
		isScript := scriptName.MatchString(entry.Name)
		if entry.Kind != source.File || !isScript && !instructionName.MatchString(entry.Name) {
			continue
		}
		raw, _ := s.Files.Read(filepath.Join(dir, entry.Name))
		for line := range strings.Lines(text.Decode(raw).String()) {
			if !strings.Contains(line, "TF_VAR_") && !strings.Contains(line, "var") || isScript && strings.HasPrefix(strings.TrimSpace(line), "#") {
				continue
			}
			supplied.isOpen = supplied.isOpen || isScript && passedAnything.MatchString(line)
			for _, match := range passedVariable.FindAllStringSubmatch(line, -1) {
				supplied.names = append(supplied.names, match[1]+match[2])
			}
		}
	}
	return supplied
}
