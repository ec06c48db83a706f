package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tglint/internal/diag"
	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/terragrunt"
)

type flags struct {
	set *pflag.FlagSet

	format, failOn, color, terragruntVersion                 string
	config, baseline, writeBaseline, stdinFilename           string
	enable, disable, only, sourceMap                         []string
	base, trustedRef, environment, failUnder                 string
	variables, features                                      []string
	command                                                  string
	depth, fold                                              int
	alone, dependents, noCache, statistics                   bool
	fetch, fix, diff, changed, verbose, quiet, version, help bool
}

var explainedCommands = []string{"plan", "apply", "destroy"}

var colorModes = []string{"auto", "always", "never"}

func newFlags() *flags {
	f := &flags{set: pflag.NewFlagSet("tglint", pflag.ContinueOnError)}
	s := f.set
	s.SetOutput(io.Discard)
	s.SortFlags = false
	s.StringVarP(&f.format, "format", "f", "text", "`FORMAT`: text, short, json, sarif, github, gitlab, junit or markdown; for graph also dot or mermaid; for affected also matrix")
	s.StringSliceVar(&f.enable, "enable", nil, "turn on `RULES`, separated by commas")
	s.StringSliceVar(&f.disable, "disable", nil, "turn off `RULES`, separated by commas")
	s.StringSliceVar(&f.only, "only", nil, "report and fix only the findings of `RULES`, and fold none")
	s.BoolVar(&f.statistics, "statistics", false, "count the findings by rule and by folder")
	s.StringVar(&f.failOn, "fail-on", "", "exit 1 from this `LEVEL` up: error (the default), warning, info or none")
	s.StringVar(&f.failUnder, "fail-under", "", "exit 1 if less than this `PERCENT` of output reads is checked, or a stack's units are missing")
	s.StringArrayVar(&f.variables, "env", nil, "give get_env a variable, as `NAME=VALUE`; may be repeated")
	s.StringArrayVar(&f.features, "feature", nil, "set a feature flag, as `NAME=VALUE`; may be repeated")
	s.StringVar(&f.environment, "environment", "", "check only the environment of this `NAME` in the settings")
	s.StringVar(&f.terragruntVersion, "terragrunt-version", "", "follow this `VERSION` of Terragrunt, not the one that the tree pins or else 1.1.3")
	s.StringArrayVar(&f.sourceMap, "source-map", nil, "read a remote module from a local checkout, as `URL=DIR`; may be repeated")
	s.BoolVar(&f.fetch, "fetch", false, "first download the remote modules and stack units, as tglint fetch does")
	s.StringVar(&f.config, "config", "", "take the settings from `FILE`, not from the nearest "+settings.FileName)
	s.StringVar(&f.base, "base", "", "take the merge base of `REF` and HEAD as applied, and report only what the working tree adds")
	s.StringVar(&f.trustedRef, "trusted-ref", "", "take allow_paths, source_map and fetch_hosts from the merge base of `REF` and HEAD, as --base does; none grants nothing")
	s.StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`")
	s.StringVar(&f.writeBaseline, "write-baseline", "", "record the present findings in `FILE`")
	s.BoolVar(&f.fix, "fix", false, "apply the fixes that hold up, and report what is left")
	s.BoolVar(&f.diff, "diff", false, "show those fixes as a diff, and change nothing")
	s.BoolVar(&f.changed, "changed", false, "take the paths as a commit's files, and add those deleted since HEAD")
	s.BoolVar(&f.noCache, "no-cache", false, "neither use nor keep the record of what each unit reads, which speeds up runs on a few files")
	s.StringVar(&f.stdinFilename, "stdin-filename", "", "lint standard input as the unsaved content of `FILE`")
	s.StringVar(&f.command, "command", "apply", "for explain: predict this `COMMAND`: plan, apply or destroy")
	s.BoolVar(&f.alone, "alone", false, "for explain: run the unit by itself, with no producer applied")
	s.BoolVar(&f.dependents, "dependents", false, "for graph: follow the edges to the units that depend on the paths")
	s.IntVar(&f.depth, "depth", 0, "for graph: follow at most `N` edges from the paths; by default 1, or all with --dependents")
	s.IntVar(&f.fold, "fold", 0, "for graph: draw each directory `N` levels down as one node; 0 keeps even a large picture unfolded")
	s.StringVar(&f.color, "color", "auto", "use colour `WHEN`: auto, always or never")
	s.BoolVarP(&f.verbose, "verbose", "v", false, "fold no findings; list what is undecided, every unit of a finding, and the static inputs in explain")
	s.BoolVarP(&f.quiet, "quiet", "q", false, "in text and short, print only the findings that fail the run")
	s.BoolVar(&f.version, "version", false, "print tglint's version")
	s.BoolVarP(&f.help, "help", "h", false, "print this help")
	// Editors pass this to every language server.
	s.Bool("stdio", false, "")
	_ = s.MarkHidden("stdio")
	addClientProcessFlag(s)
	return f
}

// protectFiles keeps a commit's file whose name starts with a dash from being taken for a flag.
// The hook cannot end the flags with --, since pre-commit puts the user's own flags before the files.
func (f *flags) protectFiles(args []string, workDir string) []string {
	args = slices.Clone(args)
	afterChanged := false
	for i := 0; i < len(args); i++ {
		switch word := args[i]; {
		case !strings.HasPrefix(word, "-"):
		case afterChanged && exists(filepath.Join(workDir, word)):
			args[i] = "./" + word
		case word == "--":
			return args
		case word == "--changed":
			afterChanged = true
		case f.takesNextWord(word):
			i++
		}
	}
	return args
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// takesNextWord reports whether a flag, or a cluster of short ones, is followed by its value.
func (f *flags) takesNextWord(word string) bool {
	needsValue := func(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "" }
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		return needsValue(f.set.Lookup(name))
	}
	for i := 1; i < len(word); i++ {
		if needsValue(f.set.ShorthandLookup(word[i : i+1])) {
			return i == len(word)-1
		}
	}
	return false
}

func (f *flags) parse(args []string) error {
	if err := f.set.Parse(args); err != nil {
		var names []string
		f.set.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		name, _ := strings.CutPrefix(err.Error(), "unknown flag: ")
		if hint := diag.Suggest(name, names); hint != "" {
			return fmt.Errorf("%w%s", err, hint)
		}
		return fmt.Errorf("%w; see tglint --help", err)
	}
	if err := cmp.Or(oneOf("--color", f.color, colorModes), oneOf("--command", f.command, explainedCommands)); err != nil || !f.set.Changed("fail-on") {
		return err
	}
	return oneOf("--fail-on", f.failOn, settings.FailOnLevels)
}

func oneOf(flag, value string, allowed []string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q", flag, strings.Join(allowed, ", "), value)
}

// refuse fails if a flag is given that the command would otherwise ignore.
func (f *flags) refuse(context string, names ...string) error {
	for _, name := range names {
		if f.set.Changed(name) {
			return fmt.Errorf("--%s does not go with %s", name, context)
		}
	}
	return nil
}

func assignments(flag string, entries []string) (map[string]string, error) {
	values := map[string]string{}
	for _, entry := range entries {
		name, value, ok := strings.Cut(entry, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("%s needs NAME=VALUE", flag) // What was given may be a secret.
		}
		values[name] = value
	}
	return values, nil
}

func (f *flags) options(a *app) (lint.Options, error) {
	options := lint.Options{
		WorkDir: a.workDir, Env: a.env, Config: f.config, Baseline: f.baseline, IgnoreBaseline: f.writeBaseline != "",
		Enable: f.enable, Disable: f.disable, SourceMap: map[string]string{},
	}
	var badVariable, badFeature error
	options.Environment, options.Base = f.environment, f.base
	options.TrustedRef, options.Notify = f.trustedRef, a.sayOnce()
	options.Variables, badVariable = assignments("--env", f.variables)
	options.Features, badFeature = assignments("--feature", f.features)
	if err := cmp.Or(badVariable, badFeature); err != nil {
		return options, err
	}
	if _, err := settings.ParsePercentage(f.failUnder); err != nil && f.set.Changed("fail-under") {
		return options, fmt.Errorf("--fail-under %w", err)
	}
	if f.set.Changed("base") && f.base == "" {
		return options, errors.New("--base needs a ref, such as origin/main")
	}
	if f.set.Changed("trusted-ref") && f.trustedRef == "" {
		return options, errors.New("--trusted-ref needs a ref, such as origin/main, or none")
	}
	if f.set.Changed("terragrunt-version") {
		version, err := terragrunt.ParseRelease(f.terragruntVersion)
		if options.TerragruntVersion = &version; err != nil {
			return options, fmt.Errorf("--terragrunt-version: %w", err)
		}
	}
	for _, entry := range f.sourceMap {
		url, dir, ok := lint.SplitMapping(entry)
		if options.SourceMap[url] = dir; !ok {
			return options, fmt.Errorf("--source-map needs URL=DIR, not %q", entry)
		}
	}
	return options, nil
}
