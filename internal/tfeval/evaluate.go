package tfeval

import (
	"cmp"
	"slices"

	"tglint/internal/datafile"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/source"
	"tglint/internal/tfconfig"
)

// Request describes a unit to Evaluate.
type Request struct {
	// Copy lacks its Source, which is one of Places.
	Copy tfconfig.WorkingCopy
	// Source is terraform.source, or "". It may hold a partial.Unknown.
	Source string
	// SourceIsSecret keeps the source out of messages.
	SourceIsSecret bool
	// Places holds where the source is, or where each is that an unknown condition may pick.
	Places []modsource.Place
	// Assumption is the possibility that the config itself is another, or "".
	Assumption string
	// Incomplete is set if the caller knows of code that it cannot describe.
	Incomplete *Incomplete
	Inputs     eval.Value
	Overrides  Overrides
	// GeneratedBackend is the file that the generate setting of remote_state writes, or nil.
	GeneratedBackend *tfconfig.Generated
	// RunsElsewhere is set if the code is read where it lies, but is run in a place that is not known.
	RunsElsewhere bool
	// NeedsPlan is set if the caller looks at the resources of the Plan. Without it, some may be missing there.
	NeedsPlan bool
	// ForAnyRun asks for NeverNull, and marks each variable that the unit leaves to the environment as varying.
	ForAnyRun bool
	// ReadState returns the outputs that a terraform_remote_state finds, if they are known. It may be nil.
	ReadState func(*RemoteState) (eval.Value, bool)
	// MovedFrom gives the earlier address of each instance that a change moves, so that its object keeps its identity.
	MovedFrom map[string]string

	// ProviderEnv returns a variable that Terragrunt sets for the providers, if it does. It may be nil.
	ProviderEnv func(name string) (eval.Value, bool)
	// WritesOf lists the files that a command surely writes. It may be nil.
	WritesOf func(Invocation, diag.Span) []string
	// HookTexts holds the commands and scripts that Terragrunt runs first. They may write any file that they name.
	HookTexts []string

	Loader    tfconfig.Loader
	DataFiles datafile.Reader
	// Locator finds the remote modules that the code calls.
	Locator modsource.Locator
	Cache   *Cache
	Shared  *eval.Shared
}

// Evaluate evaluates all of a unit's module. Where an unknown condition picks the source, it takes each that can be read.
func Evaluate(request Request) (*RootModule, *Plan) {
	places, assumption := request.readablePlaces()
	m, plan := request.evaluateAt(places[0])
	for _, place := range places[1:] {
		other, otherPlan := request.evaluateAt(place)
		m, plan = either(m, other), eitherPlan(plan, otherPlan)
	}
	m.Assumption = cmp.Or(assumption, request.Assumption, m.Assumption)
	return m, plan
}

func (r *Request) readablePlaces() (readable []modsource.Place, assumption string) {
	for _, place := range r.Places {
		if r.whyUnreadable(place) != nil {
			assumption = "a condition that is not known picks another source, which cannot be read"
			continue
		}
		assumption = cmp.Or(assumption, place.Assumption)
		if !slices.ContainsFunc(readable, func(other modsource.Place) bool { return other.Dir == place.Dir }) {
			readable = append(readable, place)
		}
	}
	switch {
	case len(readable) > 0:
		return readable, assumption
	case len(r.Places) == 0:
		return []modsource.Place{{}}, ""
	}
	// One that a fetch would settle says the most.
	i := max(0, slices.IndexFunc(r.Places, func(p modsource.Place) bool { return p.Fetchable }))
	return r.Places[i : i+1], ""
}

// whyUnreadable returns nil if there is code at the place of a source.
func (r *Request) whyUnreadable(place modsource.Place) *Incomplete {
	files := r.Loader.FS
	incomplete := Incomplete{Reason: diag.UnreadableModule, Subject: place.Dir, Secret: r.SourceIsSecret}
	switch {
	case place.Dir == "" && place.Address.IsRemote():
		incomplete.Reason, incomplete.Subject, incomplete.Address = diag.RemoteModule, place.Address.Written, place.Address
	case place.Dir == "":
		incomplete.Detail = "the source cannot be evaluated"
	case !files.MayEnter(place.Dir):
		incomplete.Reason, incomplete.Detail = diag.OutsideFile, "is outside the repository"
	case files.Kind(place.Dir) == source.Missing:
		incomplete.Detail = "is not there"
	case len(r.Loader.FilesIn(&r.Copy, place.Dir)) == 0 && !r.generatesCodeIn(place):
		incomplete.Detail = "holds no .tf files"
	default:
		return nil
	}
	return &incomplete
}

// generatesCodeIn reports whether the source is the unit's own folder, and generate blocks write all of its code.
func (r *Request) generatesCodeIn(place modsource.Place) bool {
	isCode := func(g tfconfig.Generated) bool { return tfconfig.IsCode(g.Name) }
	return place.Dir == r.Copy.UnitDir && slices.ContainsFunc(r.Copy.Generated, isCode)
}

func (r *Request) evaluateAt(place modsource.Place) (*RootModule, *Plan) {
	m, plan := r.evaluateWith(place, nil)
	m.dropExplainedFailures()
	if slices.ContainsFunc(m.Failures, func(f Failure) bool { return !f.ForAnyInputs }) {
		plan.Steps += r.blameFailures(place, m.Failures)
	}
	// A later question to the plan can evaluate more. What that notes must not reach the result, whose empty parts are shared.
	plan.root.result = &RootModule{Incomplete: m.Incomplete, Variables: m.Variables, OptionalFields: new(*m.OptionalFields)}
	return m, plan
}

func (r *Request) evaluateWith(place modsource.Place, b *blame) (*RootModule, *Plan) {
	m := &RootModule{Incomplete: r.Incomplete, HasSource: r.Source != "", HasNoResources: true, OptionalFields: &OptionalFields{}}
	e := &evaluation{Request: r, copy: new(r.Copy), ev: eval.New(r.Shared), result: m, blame: b}
	e.plan, e.ev.IsTerraform = &Plan{Copy: e.copy}, true
	code := e.loadRoot(place)
	m.Variables = code.Variables
	e.describeCode(code.Module)

	e.collect(func() { e.given = e.readAssignments() })
	e.plan.root, e.sharing = &moduleInstance{evaluation: e, code: code}, e.joinSharing(code)
	e.collect(e.checkInputs)
	e.plan.root.evaluateBlocks(e.skipSafeBlocks())
	e.dropFilesThatMayBeWritten()
	e.describeCloudObjects()
	m.KeyInput, m.Unused = e.given.keyInput(code.EncryptionVariables()), e.plan.root.unusedInputs()
	if r.ForAnyRun {
		e.collect(func() { m.NeverNull = e.plan.root.neverNullOutputs() })
	}
	if b == nil {
		e.collect(e.findStaticErrors)
	}
	m.HasNoResources = m.HasNoResources && m.Incomplete == nil
	if b == nil {
		m.TooEarly, e.plan.Steps = e.findTooEarly(nil)
	}
	e.plan.Steps += e.ev.Cost()
	return m, e.plan
}

func (e *evaluation) loadRoot(place modsource.Place) *code {
	root := &code{writtenDir: e.copy.UnitDir}
	if e.Source != "" {
		root.writtenDir = ""
		if incomplete := e.whyUnreadable(place); incomplete != nil {
			e.result.markIncomplete(*incomplete)
		}
		if files := e.Loader.FS; place.Dir != "" && files.MayEnter(place.Dir) && files.Kind(place.Dir) != source.Missing {
			e.copy.Source, e.result.SourceDir = place, files.Target(place.Dir)
		}
		isLocal := place.IsExact() && !place.Address.IsRemote() && source.Within(place.Dir, place.Root)
		if isLocal && len(e.Places) == 1 {
			root.writtenDir = e.copy.Source.Dir
		}
	}
	root.dir = e.copy.Dir()
	root.Module = e.Loader.Load(e.copy, root.dir)
	return root
}

// describeCode notes what can be told of the root module's files before anything is evaluated.
func (e *evaluation) describeCode(code *tfconfig.Module) {
	m := e.result
	own := slices.DeleteFunc(slices.Clone(code.Files), func(f *tfconfig.File) bool { return !slices.Contains(e.Loader.FilesIn(e.copy, e.copy.UnitDir), f) })
	m.OwnBackend = slices.ContainsFunc(own, (*tfconfig.File).HasBackend)
	m.Empty = !m.HasSource && len(own) == 0
	if slices.ContainsFunc(e.copy.Generated, func(g tfconfig.Generated) bool { return partial.EndsUnknown(g.Name) }) {
		m.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the path of a generated file cannot be evaluated"})
	}
	if len(code.Files) == 0 || m.Empty && len(code.Outputs) == 0 {
		mayHoldCode := func(f *tfconfig.File) bool { return f.Has("resource", "module") || !f.IsWhole() || f.HidesSetUp }
		m.HasNoCode = m.Empty && m.Incomplete == nil && !slices.ContainsFunc(code.Files, mayHoldCode)
		m.markIncomplete(Incomplete{Reason: diag.UnreadableModule, Detail: "the unit has no source and no .tf files"})
	}
	for _, f := range code.Files {
		if !f.IsWhole() {
			m.markIncomplete(whyNotWhole(f))
		}
		if f.HidesSetUp {
			m.Assumption = "a generated provider or backend file, whose text is not known, declares outputs or variables too"
		}
	}
}

func whyNotWhole(f *tfconfig.File) Incomplete {
	incomplete := Incomplete{Reason: diag.UnreadableModule, Subject: f.Path}
	switch {
	case f.Unread != nil:
		incomplete.Reason, incomplete.Detail = tfconfig.WhyUnread(f.Unread)
	case f.Path == "":
		incomplete.Detail = "cannot be read in full"
	default:
		incomplete.Detail = "does not parse: " + f.SyntaxError.Summary
	}
	if f.Path == "" {
		incomplete.Detail = "the generated file " + partial.Show(f.Name) + " " + incomplete.Detail
	}
	return incomplete
}

// either describes a module that is one of two: it has each name that one has, and nothing that they disagree on.
func either(a, b *RootModule) *RootModule {
	m := &RootModule{
		Incomplete: cmp.Or(a.Incomplete, b.Incomplete), HasSource: true, OwnBackend: a.OwnBackend, HasNoResources: a.HasNoResources && b.HasNoResources,
		Variables:      tfconfig.EitherVariables(a.Variables, b.Variables),
		OptionalFields: &OptionalFields{Assumption: cmp.Or(a.Assumption, b.Assumption), Called: slices.Concat(a.Called, b.Called), CalledDirs: slices.Concat(a.CalledDirs, b.CalledDirs, []string{a.SourceDir, b.SourceDir})},
	}
	m.StaticFacts = eitherStaticFacts(a.StaticFacts, b.StaticFacts)
	if a.Backend != nil && b.Backend != nil && a.Backend.Span == b.Backend.Span {
		m.Backend = a.Backend
	}
	for _, output := range slices.Concat(a.Outputs(), b.Outputs()) {
		m.outputs = append(m.outputs, Output{Name: output.Name, Span: output.Span, Value: eval.Unknown(output.Value.Provenance())})
	}
	m.outputs = slices.CompactFunc(m.Outputs(), func(a, b Output) bool { return a.Name == b.Name })
	return m
}

func eitherPlan(a, b *Plan) *Plan {
	unknownSource := *a.Copy
	unknownSource.Source = modsource.Place{}
	return &Plan{
		Copy: &unknownSource, Unexpanded: []tfconfig.Address{{}}, Limits: slices.Concat(a.Limits, b.Limits), Steps: a.Steps + b.Steps,
		SkipsBlocks: a.SkipsBlocks || b.SkipsBlocks,
	}
}
