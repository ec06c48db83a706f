package report

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"text/tabwriter"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
	"tglint/internal/partial"
	"tglint/internal/source"
)

// ListFormats maps the name of each format for `tglint list` to its writer.
var ListFormats = map[string]func(*Printer, iter.Seq[*model.Unit]){
	"text": (*Printer).listText,
	"json": (*Printer).listJSON,
}

type listDocument struct {
	Version int          `json:"version"`
	Units   []model.JSON `json:"units"`
}

func (p *Printer) listJSON(units iter.Seq[*model.Unit]) {
	document := listDocument{Version: jsonVersion, Units: []model.JSON{}}
	for u := range units {
		document.Units = append(document.Units, u.JSON())
	}
	writeJSON(p, document)
}

func (p *Printer) listText(units iter.Seq[*model.Unit]) {
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(Plain(source.Shorten(p.Session.Root(), cell)), "\t", " ")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("UNIT", "MODULE", "VERSION", "RESOURCES", "STATE")
	for u := range units {
		module, version := moduleCells(u.Source)
		state := u.State.Address
		if state.IsNull() {
			state = u.State.Backend
		}
		row(u.Path, module, version, resourceCount(u), addressCell(state))
	}
	_ = table.Flush()
}

func moduleCells(s *model.Source) (module, version string) {
	switch {
	case s == nil:
		return ".", "-"
	case s.Dir.IsNull():
		return addressCell(s.Address), addressCell(s.Ref)
	}
	return addressCell(s.Address) + "//" + addressCell(s.Dir), addressCell(s.Ref)
}

// addressCell writes a part of a source or a state's address. The model has masked what is secret within it.
func addressCell(v eval.Value) string {
	switch text := v.PartialString(); {
	case v.IsNull():
		return "-"
	case v.Provenance().Has(eval.Secret) && !strings.Contains(text, diag.Masked):
		return diag.Masked
	default:
		return partial.Show(text)
	}
}

// resourceCount ends in a plus if the unit may have more instances than are known.
func resourceCount(u *model.Unit) string {
	count := strconv.Itoa(len(u.Resources))
	if u.MayHaveMoreResources {
		return count + "+"
	}
	return count
}
