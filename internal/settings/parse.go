package settings

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/check"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/text"
	"tglint/parser"
)

// formatVersion is the newest format that this release reads.
const formatVersion = "1"

var topKeys = []string{
	"version", "terragrunt_version", "fail_on", "fail_under", "baseline", "exclude", "deployed", "templates",
	"allow_paths", "source_map", "fetch_hosts", "env", "features", "moved_states",
}

// Error is a mistake in the settings.
type Error struct {
	Span    diag.Span
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Span.Filename, e.Span.Start.Line, e.Message)
}

// reader keeps the first mistake, so that the reading code need not check each step.
type reader struct {
	*Settings
	ev  *eval.Evaluator
	err *Error
}

// Parse reads the content of a settings file.
func Parse(path string, content []byte) (*Settings, error) {
	// The parser refuses UTF-16, as Terragrunt does, but only tglint reads this file.
	if decoded := text.Decode(content); decoded.Transcoded {
		content = decoded.Bytes
	}
	// To hcl, CR alone ends no line, so a comment at the top would hide every setting.
	if !bytes.Contains(content, []byte("\n")) {
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	body, fault := parser.Parse(path, content)
	if fault != nil {
		return nil, &Error{fault.Range, eval.Sentence(fault.Summary, fault.Detail)}
	}
	r := &reader{Settings: &Settings{Path: path, Rules: map[string]*diag.Severity{}}, ev: eval.New(&eval.Shared{})}
	if a := body.Attribute("version"); a != nil && r.text(a) != formatVersion {
		r.fail(a.Expr.Range(), "this release of tglint reads settings of version "+formatVersion)
	}
	r.expect(body, topKeys, "rule", "override", "environment", "command", "check")
	// A rule or an override may name a check that stands below it.
	for _, block := range body.Blocks {
		if block.Type == "check" {
			r.check(block, content)
		}
	}
	for _, a := range body.Attributes {
		r.attribute(a)
	}
	for _, block := range body.Blocks {
		switch block.Type {
		case "rule":
			r.rule(block)
		case "override":
			r.override(block)
		case "environment":
			r.environment(block)
		case "command":
			r.Commands = append(r.Commands, r.command(block))
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.Settings, nil
}

func (r *reader) fail(at diag.Span, message string) {
	if r.err == nil {
		r.err = &Error{at, message}
	}
}

func (r *reader) expect(block *parser.Block, keys []string, blocks ...string) {
	for _, a := range block.Attributes {
		if !slices.Contains(keys, a.Name) {
			r.fail(a.NameRange, unknown("setting", a.Name, slices.Concat(keys, blocks)))
		}
	}
	for _, inner := range block.Blocks {
		if slices.Contains(keys, inner.Type) {
			r.fail(inner.Header, fmt.Sprintf("%s is not a block: write `%s = …`", inner.Type, inner.Type))
		} else if !slices.Contains(blocks, inner.Type) {
			r.fail(inner.Header, unknown("block", inner.Type, slices.Concat(keys, blocks)))
		}
	}
}

func unknown(kind, name string, known []string) string {
	hint := diag.Suggest(name, known)
	if hint == "" {
		hint = "; expected one of " + diag.List(known, 20)
	}
	return fmt.Sprintf("unknown %s %q%s", kind, name, hint)
}

// FailOnLevels are the values of fail_on and --fail-on.
var FailOnLevels = []string{"error", "warning", "info", "none"}

// ParsePercentage reads the value of fail_under and --fail-under.
func ParsePercentage(text string) (float64, error) {
	if share, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); err == nil && share >= 0 && share <= 100 {
		return share, nil
	}
	return 0, fmt.Errorf("must be a number from 0 to 100, not %q", text)
}

func (r *reader) attribute(a *parser.Attribute) {
	dir := filepath.Dir(r.Path)
	switch a.Name {
	case "terragrunt_version":
		version, err := terragrunt.ParseRelease(r.text(a))
		if r.TerragruntVersion = &version; err != nil {
			r.fail(a.Expr.Range(), err.Error())
		}
	case "fail_on":
		if r.FailOn = r.text(a); !slices.Contains(FailOnLevels, r.FailOn) {
			r.fail(a.Expr.Range(), unknown("level", r.FailOn, FailOnLevels))
		}
	case "baseline":
		r.Baseline = source.Join(dir, r.text(a))
	case "exclude":
		r.Exclude = r.globs(a)
	case "deployed":
		r.Deployed = r.globs(a)
	case "moved_states":
		r.MovedStates = r.globs(a)
	case "templates":
		r.Templates = r.globs(a)
	case "allow_paths":
		for _, path := range r.list(a) {
			r.AllowPaths = append(r.AllowPaths, source.Join(dir, path))
		}
	case "source_map":
		r.SourceMap = r.table(a)
		for url, path := range r.SourceMap {
			r.SourceMap[url] = source.Join(dir, path)
		}
	case "fetch_hosts":
		r.FetchHosts = r.globs(a)
	case "features":
		r.Features = r.table(a)
	case "fail_under":
		share, err := ParsePercentage(r.text(a))
		if r.FailUnder = &share; err != nil {
			r.fail(a.Expr.Range(), "fail_under "+err.Error())
		}
	case "env":
		r.Env = r.table(a)
	}
}

func (r *reader) rule(block *parser.Block) {
	if len(block.Labels) != 1 {
		r.fail(block.Header, `a rule block needs the rule's name, as in rule "unknown-input"`)
	}
	name, keys := block.Label(), []string{"severity"}
	r.checkRule(name, block.Header)
	if name == "mock-missing-command" {
		keys = append(keys, "commands")
	}
	r.expect(block, keys)
	r.Rules[name] = nil
	if a := block.Attribute("severity"); a != nil {
		r.Rules[name] = new(r.severity(r.text(a), a.Expr.Range()))
	}
	if a := block.Attribute("commands"); a != nil {
		r.MockCommands = r.list(a)
	}
}

func (r *reader) override(block *parser.Block) {
	r.expect(block, []string{"paths", "rules"})
	paths, levels := block.Attribute("paths"), block.Attribute("rules")
	if paths == nil || levels == nil || len(block.Labels) > 0 {
		r.fail(block.Header, "an override block has no label, and needs paths and rules")
		return
	}
	override := Override{Paths: r.globs(paths), Rules: map[string]diag.Severity{}}
	table := r.table(levels)
	for _, name := range r.value(levels).Keys() {
		at := keySpan(levels, name)
		r.checkRule(name, at)
		override.Rules[name] = r.severity(table[name], at)
	}
	r.Overrides = append(r.Overrides, override)
}

func keySpan(a *parser.Attribute, name string) diag.Span {
	if object, ok := a.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := eval.LiteralKey(item.KeyExpr); key == name {
				return item.KeyExpr.Range()
			}
		}
	}
	return a.NameRange
}

func (r *reader) checkRule(name string, at diag.Span) {
	if err := r.CheckRule(name); err != nil {
		r.fail(at, err.Error())
	}
}

// CheckRule fails for a name that is no rule's, and no check's.
func (s *Settings) CheckRule(name string) error {
	if s.Rule(name) != nil {
		return nil
	}
	hint := diag.Suggest(name, s.RuleNames())
	if s.CheckNamed(check.Prefix+name) != nil {
		hint = fmt.Sprintf("; did you mean %q?", check.Prefix+name)
	}
	if hint == "" {
		hint = "; `tglint rules` lists them"
	}
	return fmt.Errorf("unknown rule %q%s", name, hint)
}

func (r *reader) severity(name string, at diag.Span) diag.Severity {
	severity, err := diag.ParseSeverity(name)
	if err != nil {
		r.fail(at, unknown("severity", name, []string{"error", "warning", "info", "off"}))
	}
	return severity
}
