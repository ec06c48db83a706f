package starter

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"tglint/internal/diag"
	"tglint/internal/redact"
	"tglint/internal/settings"
)

const lineWidth = 100

// draft is a settings file in the making. A remark starts with ##, and a setting that is only a guess with #.
type draft struct{ strings.Builder }

// remark starts a paragraph.
func (d *draft) remark(format string, args ...any) {
	if d.Len() > 0 {
		d.WriteString("\n")
	}
	for line := range strings.SplitSeq(wordwrap.WrapString(redact.Printable(fmt.Sprintf(format, args...)), lineWidth), "\n") {
		d.WriteString("## " + line + "\n")
	}
}

func (d *draft) setting(format string, args ...any) { _, _ = fmt.Fprintf(d, format+"\n", args...) }

func (d *draft) guess(format string, args ...any) { d.setting("# "+format, args...) }

// Text writes the settings file. As written, it changes no finding.
func (s Survey) Text() string {
	d := &draft{}
	d.remark("Settings for tglint, from `tglint init`. Paths and globs start at this file. " +
		"A setting that is commented out is a guess: check it, then uncomment it.")
	d.setting("version = 1")
	d.release(s.Release)
	d.variables(s.Variables)
	d.environments(s.Environments)
	d.exclude(s)
	d.checks()
	return d.String()
}

func (d *draft) release(r Release) {
	switch {
	case r.Origin == "":
		d.remark("Nothing in the tree pins a release of Terragrunt, so tglint follows %s. Name the one that you run: some findings depend on it.", r.Version)
	case r.IsCertain:
		// A copy of the pin would win over it, and hide the next upgrade.
		d.remark("tglint takes the release of Terragrunt from %s, so it needs no setting.", r.Origin)
		return
	case len(r.Others) > 0:
		d.remark("Units follow different releases of Terragrunt: %s, from %s, and %s. This line would make all follow one.", r.Version, r.Origin, diag.List(r.Others, 5))
	default:
		d.remark("The release of Terragrunt is not pinned exactly. Going by %s, tglint follows %s. Name the one that you run.", r.Origin, r.Version)
	}
	d.guess("terragrunt_version = %s", settings.Quote(r.Version))
}

func (d *draft) variables(variables []Variable) {
	if len(variables) == 0 {
		return
	}
	d.remark("Variables for get_env, those that gain most first. Fill in the ones that you keep; the real environment wins over them. Give a secret a placeholder, never its value.")
	d.guess("env = {")
	for _, v := range variables {
		gain := "read by " + diag.Count(v.Units, "unit")
		if v.Reads > 0 {
			gain = "needed to check " + diag.Count(v.Reads, "output read")
		}
		d.guess(`  %s = "" # %s`, key(v.Name), gain)
	}
	d.guess("}")
}

// bareKey leaves out the names in lower case, among which are HCL's keywords.
var bareKey = regexp.MustCompile(`^[A-Z_][A-Za-z0-9_]*$`)

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return settings.Quote(name)
}

func (d *draft) environments(environments []Environment) {
	if len(environments) == 0 {
		return
	}
	d.remark("Likely environments, going by the names in the tree. Each is checked with its own env and features, and a finding says in which it holds.")
	for _, e := range environments {
		d.guess("environment %s {", settings.Quote(e.Name))
		if len(e.Paths) > 0 {
			d.list("  ", "paths", e.Paths)
		}
		if e.Variable != "" {
			d.guess("  env = { %s = %s }", key(e.Variable), settings.Quote(e.Name))
		}
		d.guess("}")
	}
}

func (d *draft) exclude(s Survey) {
	if len(s.Exclude.Folders) == 0 {
		return
	}
	folders := "this folder, which seems no longer deployed"
	if len(s.Exclude.Folders) > 1 {
		folders = "these folders, which seem no longer deployed"
	}
	d.remark("%s What is excluded gets no findings, but is still read for the units that depend on it.", s.Exclude.Evidence(s.Errors, folders))
	d.list("", "exclude", s.Exclude.Globs)
}

func (d *draft) list(indent, name string, texts []string) {
	if list := settings.QuoteList(texts); len(list) < lineWidth {
		d.guess("%s%s = %s", indent, name, list)
		return
	}
	d.guess("%s%s = [", indent, name)
	for _, text := range texts {
		d.guess("%s  %s,", indent, settings.Quote(text))
	}
	d.guess("%s]", indent)
}
