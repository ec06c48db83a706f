package module

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/limit"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Missing is a source, or a module that the code calls, which Terragrunt will not find.
type Missing struct {
	Dir  string
	Span diag.Span
	// Block is the module, unit or stack block that names it, such as `module "vpc"`. It is "" for terraform.source.
	Block string
	// IsCall is set for a module block.
	IsCall bool
	// Outside is set if Dir exists, and is then the directory that Terragrunt copies without it.
	Outside string
	// Flags are those of the path.
	Flags eval.Flags
}

// maxFiles bounds modules that call each other in diamonds.
const maxFiles = 5_000

func isLocalPath(path string) bool {
	return strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
}

// child returns the instance for a call of a local module, or nil.
func (in *instance) child(ev *eval.Evaluator, call *parser.Block) *instance {
	child, done := in.children[call]
	if done {
		return child
	}
	put(&in.children, call, nil)
	written := in.attribute(ev, call.Attribute("source"))
	path, _ := written.AsString()
	if !isLocalPath(path) {
		return nil
	}
	if child = in.enter(ev, call, source.Join(in.dir, path)); child != nil && in.copiedFrom != "" {
		if dir := filepath.Join(in.copiedFrom, path); in.checkCall(call, dir, child.dir, written.Provenance().Flags) {
			child.copiedFrom = dir
		}
	}
	in.children[call] = child
	return child
}

// remoteChild returns the instance for a call of a remote module, or nil. Only outputs have one looked for.
func (in *instance) remoteChild(ev *eval.Evaluator, call *parser.Block) *instance {
	child, done := in.remoteChildren[call]
	if done || !in.unit.isAtOutputs {
		return child
	}
	put(&in.remoteChildren, call, nil)
	written := in.attribute(ev, call.Attribute("source"))
	text, known := written.AsString()
	version := ""
	if a := call.Attribute("version"); a != nil {
		version = in.attribute(ev, a).PartialString()
	}
	address := modsource.ParseModuleCall(text, version)
	if !known || !address.IsRemote() {
		return nil
	}
	locator := in.unit.Locator
	locator.SourceMap = nil // Terragrunt maps only the sources that it reads itself.
	place := locator.Locate(modsource.Query{Address: address, Dir: in.unit.Dir, Secret: written.Provenance().Has(eval.Secret)})
	if !slices.ContainsFunc(in.result.Called, func(other modsource.Place) bool { return other.Address == place.Address }) {
		in.result.Called = append(in.result.Called, place)
	}
	if place.Dir != "" && place.Doubt == "" {
		child = in.enter(ev, call, place.Dir)
	}
	in.remoteChildren[call] = child
	return child
}

// enter instantiates the module in a directory, or returns nil past a limit.
func (in *instance) enter(ev *eval.Evaluator, call *parser.Block, dir string) *instance {
	if in.depth >= limit.ModuleDepth || in.result.fileCount > maxFiles {
		ev.Exceed(call.Header, eval.Provenance{}, fmt.Sprintf("modules call each other beyond the limit of %d levels or %d files", limit.ModuleDepth, maxFiles))
		return nil
	}
	child := in.instantiateChild(in.loader.sharedDir(dir).files, dir, argumentsOf(ev, in, call))
	for _, f := range child.files {
		if f.unread != nil {
			in.loader.noteUnread(ev, f.path, f.unread)
		}
	}
	return child
}

func argumentsOf(ev *eval.Evaluator, caller eval.Scope, call *parser.Block) arguments {
	return func(name string) (eval.Value, bool) {
		a := call.Attribute(name)
		return attributeIn(ev, caller, a), a != nil
	}
}

// checkCall notes a called directory that the unit's working copy will lack, and reports whether it is in that copy.
// Behind a symlink, the directory that was read is another than the one that the path spells.
func (in *instance) checkCall(call *parser.Block, dir, read string, flags eval.Flags) bool {
	u := in.unit
	exists := func(path string) bool { return in.loader.FS.Kind(path) != source.Missing }
	isCopied := source.Within(dir, u.place.Root) || u.Source == "" && !u.IsCopied
	if isCopied && exists(dir) {
		return true
	}
	// Some write the path as it is from the copy, two folders down in the cache.
	fromCopy := filepath.Join(u.Dir, terragrunt.CacheDir, "unit", "source", source.Relative(u.place.Root, dir))
	if isCopied && exists(read) || u.addsTo(in.loader.FS, dir) || !source.Within(dir, u.place.Root) && exists(fromCopy) {
		return false
	}
	var spans []diag.Span
	for _, f := range in.files {
		for _, block := range labelled(f.calls, call.Label()) {
			if a := block.Attribute("source"); a != nil {
				spans = append(spans, f.span(a.Expr.Range()))
			}
		}
	}
	// With several, an override file replaces the source.
	if len(spans) == 1 {
		missing := Missing{Dir: dir, Span: spans[0], Block: fmt.Sprintf("module %q", call.Label()), IsCall: true, Flags: flags}
		if exists(dir) {
			missing.Outside = u.place.Root
		}
		in.result.Missing = append(in.result.Missing, missing)
	}
	return false
}

// unit is what all the instances of one unit's module share.
type unit struct {
	Request
	// place is the source's, or the unit's own directory.
	place       modsource.Place
	isAtOutputs bool
	// lazy is set in an evaluation on demand, and prepaid counts the steps that it was not given.
	lazy    *lazyOutputs
	prepaid int
	// hasProbes is set once a value stands for something that is worked out on demand.
	hasProbes bool
	// repeatedCalls counts the instances made for calls with count or for_each.
	repeatedCalls int
	// filesWithEffects counts the files met so far that may read or write something.
	filesWithEffects int
}

// addsTo reports whether the files beside the config, or generated ones, may make up a directory of the working copy.
func (u *unit) addsTo(files *source.Reader, dir string) bool {
	name := source.Relative(u.place.Dir, dir)
	return source.Within(dir, u.place.Dir) && files.Kind(filepath.Join(u.Dir, name)) != source.Missing ||
		slices.ContainsFunc(u.Generated, func(g Generated) bool { return !partial.IsKnown(g.Name) || strings.HasPrefix(g.Name, name+"/") })
}

// called returns the instance behind a module block, local or remote, or nil.
func (in *instance) called(ev *eval.Evaluator, call *parser.Block) *instance {
	if in.unit.lazy != nil {
		return in.calledBefore(ev, call)
	}
	return cmp.Or(in.child(ev, call), in.remoteChild(ev, call))
}

// known returns the instance behind a module block if one has been found, or nil.
func (in *instance) known(call *parser.Block) *instance {
	return cmp.Or(in.children[call], in.remoteChildren[call])
}
