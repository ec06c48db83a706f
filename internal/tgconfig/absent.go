package tgconfig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/shell"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
)

// seek returns the problem of a setting that names a file which is not there.
func (r *run) seek(at diag.Span, path string, written eval.Value) []eval.Problem {
	return r.ev.Collect(func() {
		r.ev.MissingFile(at, written.Provenance(), eval.Sought{Name: path}, r.describeAbsence(diag.MissingFile, path, written))
	})
}

// noteCommand keeps the text of a command, since it may write any file that it names.
func (s *scope) noteCommand(argv []string, effects shell.Effects) {
	// A read config stays shared between units, unless its command plainly writes.
	if s.kind == readConfig && len(effects.Changes) == 0 {
		return
	}
	s.fs.NotePrivate()
	s.mayWrite = slices.Concat(s.mayWrite, argv, effects.Scripts, effects.Unfollowed)
}

var archiveName = regexp.MustCompile(`(?i)\.(zip|jar|tar|t?gz)$`)

// noteAbsentFile makes a fault of a file that no checkout has, and reports whether it did.
func (r *run) noteAbsentFile(p eval.Problem) bool {
	name, paths := filepath.Base(p.Sought.Name), r.placesOf(*p.Sought)
	isNeeded := !p.Maybe && r.Unit.NotDeployable == "" && (p.StopsDiscovery || r.Unit.Excluded == nil)
	mayWriteIt := func(text string) bool {
		return strings.Contains(text, name) && (!p.Sought.IsData || !r.generatesIntoCopy(text))
	}
	isWritten := name != terragrunt.UnitFile && slices.ContainsFunc(r.mayWrite, mayWriteIt)
	if !isNeeded || isWritten || slices.ContainsFunc(paths, r.isLeftOutOfCheckout) {
		return false
	}
	assumption := r.whatMaySupply(*p.Sought, paths)
	if p.Sought.IsData {
		// Such a file is often built or decrypted first, so any sign of that leaves the read undecided.
		if assumption != "" || archiveName.MatchString(name) {
			return false
		}
		assumption = "something writes the file before Terragrunt runs"
	}
	if !slices.ContainsFunc(r.Unit.Faults, func(f Fault) bool { return f.Kind == AbsentFile && f.Span == p.Span && f.Detail == p.Message }) {
		r.fault(Fault{Kind: AbsentFile, Span: p.Span, Subject: name, Detail: p.Message, Guarded: true, Paths: paths, Assumption: assumption})
	}
	return true
}

// generatesIntoCopy reports whether a generate block writes a file of that name, too late for the config to read it.
func (r *run) generatesIntoCopy(name string) bool {
	return r.Plan != nil && slices.ContainsFunc(r.Plan.Copy.Generated, func(g tfconfig.Generated) bool { return g.Name == name })
}

// placesOf lists the paths in the tree at which a file is looked for.
func (r *run) placesOf(file eval.Sought) (paths []string) {
	if file.Below == "" {
		return []string{file.Name}
	}
	dir, more := source.Parent(file.Below)
	for ; more && source.Within(dir, r.fs.Root().Dir); dir, more = source.Parent(dir) {
		if !strings.Contains(dir, terragrunt.StackDir) {
			paths = append(paths, filepath.Join(dir, file.Name))
		}
	}
	return paths
}
