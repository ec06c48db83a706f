package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/project"
	"tglint/internal/redact"
	"tglint/internal/refs"
	"tglint/internal/tgconfig"
)

// UsesFormats maps the name of each format for the reads of a unit to its writer.
var UsesFormats = map[string]func(*Printer, *lint.Uses){
	"text": (*Printer).usesText,
	"json": (*Printer).usesJSON,
}

type jsonReach struct {
	// Kind is "input", "inputs" where all of them are made from the value, or "setting".
	Kind     string   `json:"kind"`
	Name     string   `json:"name,omitempty"`
	Location jsonSpan `json:"location"`
}

type jsonRead struct {
	Unit     string           `json:"unit"`
	Kind     project.EdgeKind `json:"kind"`
	Takes    refs.Extent      `json:"takes"`
	Output   string           `json:"output,omitempty"`
	Dormant  bool             `json:"dormant"`
	Location jsonSpan         `json:"location"`
	Reaches  []jsonReach      `json:"reaches"`
}

type jsonUnseen struct {
	Part  lint.UnseenPart `json:"part"`
	Units []string        `json:"units"`
}

type usesDocument struct {
	Version      int          `json:"version"`
	Unit         string       `json:"unit"`
	Output       string       `json:"output,omitempty"`
	OutputsKnown bool         `json:"outputs_known"`
	Reads        []jsonRead   `json:"reads"`
	Unread       []string     `json:"unread"`
	Unfollowed   []jsonRead   `json:"unfollowed"`
	Unseen       []jsonUnseen `json:"unseen"`
}

func (p *Printer) uses(u *lint.Uses) usesDocument {
	document := usesDocument{
		Version: jsonVersion, Unit: u.Unit.Name, Output: u.Output, OutputsKnown: u.KnowsOutputs(),
		Reads: p.jsonReads(u.Reads), Unread: append([]string{}, u.Unread()...), Unfollowed: p.jsonReads(u.Unfollowed), Unseen: []jsonUnseen{},
	}
	for _, unseen := range u.Unseen {
		document.Unseen = append(document.Unseen, jsonUnseen{unseen.Part, p.names(unseen.Dirs)})
	}
	return document
}

func compareLocations(a, b jsonSpan) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Start.Line, b.Start.Line), cmp.Compare(a.Start.Column, b.Start.Column))
}

// jsonReads sorts the reads by output, and joins those that a loop or several environments make at one place.
func (p *Printer) jsonReads(usages []refs.Usage) []jsonRead {
	reads := make([]jsonRead, len(usages))
	for i, u := range usages {
		reads[i] = jsonRead{u.Consumer.Name, u.Kind, u.Extent, redact.URLs(u.Output), u.IsDormant, p.jsonSpan(diag.Label{Span: u.Span}), p.jsonReaches(u.Reaches)}
	}
	extents := []refs.Extent{refs.OneOutput, refs.AllOutputs, refs.SomeOutputs, refs.NoOutputs}
	compare := func(a, b jsonRead) int {
		byExtent := cmp.Compare(slices.Index(extents, a.Takes), slices.Index(extents, b.Takes))
		return cmp.Or(byExtent, cmp.Compare(a.Output, b.Output), cmp.Compare(a.Unit, b.Unit), compareLocations(a.Location, b.Location))
	}
	slices.SortStableFunc(reads, compare)
	joined := reads[:0]
	for _, read := range reads {
		if last := len(joined) - 1; last >= 0 && compare(joined[last], read) == 0 {
			joined[last].Reaches = distinctReaches(append(joined[last].Reaches, read.Reaches...))
			joined[last].Dormant = joined[last].Dormant && read.Dormant
		} else {
			joined = append(joined, read)
		}
	}
	return joined
}

func (p *Printer) jsonReaches(uses []tgconfig.Use) []jsonReach {
	reaches := make([]jsonReach, len(uses))
	for i, use := range uses {
		kind := "setting"
		if use.Place == tgconfig.InInput && use.Name == "" {
			kind = "inputs"
		} else if use.Place == tgconfig.InInput {
			kind = "input"
		}
		reaches[i] = jsonReach{kind, redact.URLs(use.Name), p.jsonSpan(diag.Label{Span: use.Span})}
	}
	return distinctReaches(reaches)
}

func distinctReaches(reaches []jsonReach) []jsonReach {
	slices.SortFunc(reaches, func(a, b jsonReach) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), compareLocations(a.Location, b.Location))
	})
	return slices.CompactFunc(reaches, func(a, b jsonReach) bool { return a.Kind == b.Kind && a.Name == b.Name })
}

func (p *Printer) usesJSON(u *lint.Uses) { writeJSON(p, p.uses(u)) }

func (p *Printer) usesText(u *lint.Uses) {
	document := p.uses(u)
	heading := ""
	for _, read := range document.Reads {
		if read.heading() != heading {
			heading = read.heading()
			p.printf("%s\n", p.paint(bold, heading))
		}
		p.printRead(read)
	}
	if len(document.Unfollowed) > 0 {
		p.printf("%s\n", p.paint(bold, "(from a unit that cannot be worked out, perhaps this one)"))
	}
	for _, read := range document.Unfollowed {
		p.printRead(read)
	}
	if len(document.Reads)+len(document.Unfollowed) > 0 {
		p.printf("\n")
	}
	p.printf("%s\n", Plain(document.verdict()))
	for _, note := range p.usesNotes(u, document) {
		p.printf("%s\n", p.paint(dim, "note: "+note))
	}
}

func (r jsonRead) heading() string {
	switch r.Takes {
	case refs.AllOutputs:
		return "(all outputs, or one by a computed name)"
	case refs.SomeOutputs:
		return "(its state or its files; which outputs is not known)"
	case refs.NoOutputs:
		return "(what it creates, looked up by name or tag)"
	default:
		return r.Output
	}
}

func (p *Printer) printRead(r jsonRead) {
	var targets, remarks []string
	for _, reach := range r.Reaches {
		switch reach.Kind {
		case "input":
			targets = append(targets, "input "+reach.Name)
		case "inputs":
			targets = append(targets, "inputs")
		default:
			targets = append(targets, reach.Name)
		}
	}
	if r.Kind != project.DependencyEdge {
		remarks = append(remarks, string(r.Kind))
	}
	if !strings.HasPrefix(r.Location.File, r.Unit+"/") {
		remarks = append(remarks, "in "+r.Unit)
	}
	if r.Dormant {
		remarks = append(remarks, "not used here")
	} else if len(targets) == 0 {
		remarks = append(remarks, "reaches no input or setting")
	}
	p.printf("  %s:%d", Plain(r.Location.File), r.Location.Start.Line)
	if len(targets) > 0 {
		p.printf(" -> %s", Plain(strings.Join(targets, ", ")))
	}
	if len(remarks) > 0 {
		p.printf(" %s", p.paint(dim, "("+strings.Join(remarks, ", ")+")"))
	}
	p.printf("\n")
}

// verdict says that nobody reads something only where nothing is left open.
func (d usesDocument) verdict() string {
	subject := "the outputs of " + d.Unit
	if d.Output != "" {
		subject = fmt.Sprintf("%q of %s", d.Output, d.Unit)
	}
	var units []string
	open := len(d.Unfollowed)
	for _, read := range d.Reads {
		if read.Takes == refs.OneOutput {
			units = append(units, read.Unit)
		} else if read.Takes != refs.NoOutputs {
			open++
		}
	}
	named := len(units)
	slices.Sort(units)
	switch sentence := fmt.Sprintf("%s of %s by name, in %s", diag.Count(named, "read"), subject, diag.Count(len(slices.Compact(units)), "unit")); {
	case named > 0 && open > 0:
		return fmt.Sprintf("%s, and %d without a sure name or unit.", sentence, open)
	case named > 0:
		return sentence + "."
	case open > 0:
		return fmt.Sprintf("Nothing surely reads %s by name, but %s above may.", subject, diag.Count(open, "read"))
	case len(d.Unseen) > 0:
		return fmt.Sprintf("Nothing reads %s in the code that tglint could read.", subject)
	}
	return fmt.Sprintf("Nothing in this tree reads %s.", subject)
}

func (p *Printer) usesNotes(u *lint.Uses, d usesDocument) (notes []string) {
	list := func(names []string) string {
		const most = 3
		if p.Verbose {
			return strings.Join(names, ", ")
		}
		return diag.List(names, most)
	}
	if u.Missing != "" {
		notes = append(notes, u.Missing)
	}
	if d.Output == "" && len(d.Unread) > 0 {
		notes = append(notes, "no read names "+strings.Join(d.Unread, ", "))
	}
	if !u.Unit.IsDeployed() {
		notes = append(notes, "this config is not applied where it lies; ask about a unit that includes or places it")
	} else if !d.OutputsKnown {
		notes = append(notes, "its module was not read in full, so which outputs it has is not known")
	}
	for _, unseen := range d.Unseen {
		notes = append(notes, unseenNotes[unseen.Part]+": "+list(unseen.Units))
	}
	return notes
}

var unseenNotes = map[lint.UnseenPart]string{
	lint.UnseenConfig: "configs that were not read in full may hold more reads",
	lint.UnseenStack:  "stacks with units that were not read may hold more reads",
	lint.UnseenModule: "modules that were not read may hold a terraform_remote_state",
}
