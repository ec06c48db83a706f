package simulate

import (
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/project"
	"tglint/internal/tgconfig"
)

// StaleRead gets the base's value on the first apply of a change that alters it.
type StaleRead struct {
	Consumer, Producer *Unit
	// Site is the read. Hidden is nil if that goes through a dependency block of the unit's own.
	Site   *tgconfig.ReadSite
	Hidden *HiddenRead
	// Output names what is altered. It is "" for a file.
	Output string
	// Applies counts the runs until the new value arrives.
	Applies int
	// Assumption names the possibility that the value stays the same, or is "".
	Assumption string
}

const (
	computedAssumption = "the new code gives the value that the old did, which only an apply can tell"
	filterAssumption   = "the read takes only outputs that stay the same"
)

// lags reports whether `run --all apply` makes the read before it applies the producer.
func (h *HiddenRead) lags() bool {
	switch {
	case h.Producer == h.Consumer || h.Producer.Excluded != nil || h.Verdict == Recursive || h.IsResultIgnored():
		return false
	case h.Dependency != nil:
		return h.FetchesInDiscovery() || h.Order == project.Unordered
	case h.Command != nil && (!h.Call.ReadsState || h.Command.Discarded || h.neverFindsState()):
		return false
	}
	isCachedEarly := h.Command != nil && h.InDiscovery && h.Command.CacheKey != ""
	return isCachedEarly || h.Verdict == CachePoisoned || h.Order == project.Unordered
}

// blockLags is lags for a dependency block.
func (r *Result) blockLags(u *Unit, d *Dependency) bool {
	if h := u.hiddenReadOf(d); h != nil {
		return h.lags()
	}
	return d.Producer != nil && (u.GetsEmptyOutputsOf(d.Producer) || r.IsUnordered(u, d))
}

// StaleReads lists the reads of a unit that lag behind the change.
func (r *Review) StaleReads(u *Unit) (stale []StaleRead) {
	if known, isDone := r.stale[u]; isDone {
		return known
	}
	r.stale[u] = nil // What a cycle sees.
	add := func(s StaleRead, isAltered bool) {
		if isAltered && !r.failsOn(u, s.Site.Span) {
			s.Consumer, s.Applies = u, r.appliesToSettle(s.Producer, map[*Unit]bool{})+1
			stale = append(stale, s)
		}
	}
	for read := range u.Reads {
		if d := read.From; d.Source == RealOutputs && len(read.Uses) > 0 && r.Head.blockLags(u, d) && r.canCompare(d.Producer) {
			s := StaleRead{Producer: d.Producer, Site: &read.ReadSite, Hidden: u.hiddenReadOf(d)}
			add(r.comparePaths(s, read.Path))
		}
	}
	for _, h := range u.HiddenReads {
		isUsed := len(h.Uses) > 0 || h.Kind == project.RemoteStateEdge || h.IsFileReadOfModule() || h.Command != nil && h.Command.Hook
		if h.Dependency == nil && isUsed && h.lags() && r.canCompare(h.Producer) {
			add(r.compareHiddenRead(h))
		}
	}
	r.stale[u] = stale
	return stale
}

// failsOn reports whether a read stops the unit on the applied state, so that no old value arrives.
func (r *Review) failsOn(u *Unit, at diag.Span) bool {
	return slices.ContainsFunc(r.UnappliedReads(u), func(read UnappliedRead) bool {
		return read.Outcome == PlanFails && (read.Span == at || read.Hidden != nil && read.Hidden.Span == at)
	})
}

// appliesToSettle counts the runs after which a unit's own state is the final one.
func (r *Review) appliesToSettle(u *Unit, seen map[*Unit]bool) int {
	applies := 1
	if seen[u] || !r.reach[u] || !u.IsWhole() {
		return applies
	}
	seen[u] = true
	for _, s := range r.StaleReads(u) {
		applies = max(applies, s.Applies)
	}
	for i := range u.Dependencies {
		if d := &u.Dependencies[i]; d.Producer != nil && d.Referenced {
			applies = max(applies, r.appliesToSettle(d.Producer, seen))
		}
	}
	return applies
}

func (r *Review) canCompare(producer *Unit) bool {
	return r.reach[producer] && producer.HasWholeModule() && r.ownerOf(producer).unit.HasWholeModule()
}

func (r *Review) comparePaths(s StaleRead, paths ...[]string) (StaleRead, bool) {
	old, now := r.BaseState(r.before)(s.Producer).Outputs, r.after.After(s.Producer).Outputs
	isAltered := false
	for _, path := range paths {
		// An output that goes away is another rule's matter.
		if walk(now, path, 0).Presence == Absent {
			continue
		}
		comparison := eval.Different
		if walk(old, path, 0).Presence != Absent {
			comparison = eval.Compare(selected(old, path), selected(now, path))
		}
		if comparison == eval.Same {
			continue
		}
		isAltered, s.Output, s.Assumption = true, strings.Join(path, "."), assumptionAbout(comparison)
		if s.Assumption == "" {
			break
		}
	}
	return s, isAltered
}

// selected follows a path into a value as far as that is known.
func selected(v eval.Value, path []string) eval.Value {
	for length := len(path); length > 0; length-- {
		if found := walk(v, path[:length], 0); found.Presence == Present {
			return found.Value
		}
	}
	return v
}

func assumptionAbout(comparison eval.Comparison) string {
	if comparison == eval.MayDiffer {
		return computedAssumption
	}
	return ""
}

// written returns what a unit's module writes to a file in a run, or nil if no resource of it does.
func written(run *Run, u *Unit, path string) *eval.Value {
	for _, write := range run.Evaluate(u).Unit.Writes {
		if write.Path == path {
			return write.Content
		}
	}
	return nil
}

func (r *Review) compareHiddenRead(h *HiddenRead) (StaleRead, bool) {
	s := StaleRead{Producer: h.Producer, Site: h.ReadSite, Hidden: h}
	var paths [][]string
	if h.Kind == project.RemoteStateEdge {
		for _, read := range r.Head.stateReads(h) {
			paths = append(paths, read.Path)
		}
		return r.comparePaths(s, paths...)
	}
	if h.File != nil && h.File.Function != "file" && h.File.Function != "templatefile" && h.File.Function != "read_tfvars_file" && h.isOnState() {
		return s, false
	}
	if is := written(r.after, h.Producer, h.path()); is != nil && !h.isOnState() {
		was := written(r.before, r.ownerOf(h.Producer).unit, h.path())
		if was == nil {
			return s, false
		}
		comparison := eval.Compare(*was, *is)
		s.Assumption = assumptionAbout(comparison)
		return s, comparison != eval.Same
	}
	names, isSure := r.Head.outputsNamedBy(h, r.after.After(h.Producer).Outputs)
	for _, name := range names {
		paths = append(paths, []string{name})
	}
	s, isAltered := r.comparePaths(s, paths...)
	if !isAltered {
		return s, false
	}
	switch input, verdict := r.compareInputs(h); {
	case verdict == Absent:
		return s, false
	case verdict == Present:
		s.Assumption = input
	case !isSure:
		s.Assumption = filterAssumption
	}
	return s, true
}

func (h *HiddenRead) path() string {
	if h.File != nil {
		return h.File.Path
	}
	return h.Call.Path
}

// compareInputs evaluates the consumer with the old text of a read and with the new, and says whether a difference is there.
func (r *Review) compareInputs(h *HiddenRead) (assumption string, difference Presence) {
	u := h.Consumer
	onlyInputs := len(h.Uses) > 0 && !slices.ContainsFunc(h.Uses, func(use tgconfig.Use) bool { return use.Place != tgconfig.InInput })
	if !onlyInputs || !h.readsStateFile() && !h.printsOutputs() {
		return "", Undecided
	}
	// In this run the unit's producers are settled, but for the one that the read finds as the base left it.
	late := r.Head.RunFrom(func(producer *Unit) Applied {
		if producer == h.Producer {
			return r.BaseState(r.before)(producer)
		}
		return r.after.After(producer)
	}, r.Head.Scenario)
	late.After = r.after.After
	first, second := late.Evaluate(u), r.after.Evaluate(u)
	difference = Absent
	for _, use := range h.Uses {
		was, is := first.Inputs, second.Inputs
		if use.Input != "" {
			was, is = inputOf(first, use.Input), inputOf(second, use.Input)
		}
		switch comparison := eval.Compare(was, is); {
		case u.Drops(use):
		case comparison != eval.Same:
			return assumptionAbout(comparison), Present
		case is.Provenance().Has(eval.Fallback):
			difference = Undecided
		}
	}
	return "", difference
}

func inputOf(e *tgconfig.Evaluation, name string) eval.Value {
	if v, isSet := e.Inputs.Attribute(name); isSet {
		return v
	} else if e.Inputs.IsKnown() {
		return eval.Null
	}
	return eval.Unknown(e.Inputs.Provenance())
}

var (
	wordPattern = regexp.MustCompile(`[\w-]+`)
	// outputPattern finds the name in `output -raw NAME`, `.outputs.NAME` and `.NAME.value`.
	outputPattern = regexp.MustCompile(`\boutput(?:[\s",]+-(?:raw|json|no-color))*[\s",]+([A-Za-z_][\w-]*)|\.outputs\.([\w-]+)|\.([\w-]+)\.value\b`)
)

// outputsNamedBy lists those of some outputs that a command or a file carries, and whether it surely carries each.
func (r *Result) outputsNamedBy(h *HiddenRead, outputs eval.Value) (names []string, isSure bool) {
	all := outputs.Keys()
	if h.Call.IsOutput && h.Call.Output != "" {
		return []string{h.Call.Output}, true
	}
	text := r.textAt(h.Product)
	switch {
	case h.isOnState() && h.Command != nil:
		for _, pick := range h.Command.Picks {
			names = append(names, pick.Name)
		}
		text = h.Command.CacheKey + " " + r.textAt(h.Command.Call) + " " + strings.Join(h.Command.Scripts, " ")
	case h.isOnState():
		text = ""
	case !slices.Contains(wordPattern.FindAllString(text, -1), "output"):
		return nil, false
	}
	if len(names) == 0 {
		names = namedIn(text, outputs)
	}
	if len(names) == 0 {
		// The config may pick from all that is printed.
		content, _ := r.Files.Read(h.Span.Filename)
		names = namedIn(string(content), outputs)
	}
	if len(names) == 0 {
		return all, len(all) == 1
	}
	return names, true
}

func namedIn(text string, outputs eval.Value) (names []string) {
	for _, match := range outputPattern.FindAllStringSubmatch(text, -1) {
		if name := match[1] + match[2] + match[3]; slices.Contains(outputs.Keys(), name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *Result) textAt(at diag.Span) string {
	content, _ := r.Files.Read(at.Filename)
	return string(at.SliceBytes(content))
}
