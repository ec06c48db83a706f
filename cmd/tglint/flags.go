package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tglint/internal/lint"
	"tglint/internal/settings"
	"tglint/internal/terragrunt"
	"tglint/rules"
)

// flags holds the flags that several commands take. A command declares the groups that it needs.
type flags struct {
	lintFlags

	format, color                  string
	verbose, quiet, version        bool
	variables, features, sourceMap []string
	enable, disable                []string
	terragruntVersion              string
	fetch, noCache                 bool
	config, environment, baseline  string
	base, trustedRef               string
}

var colorModes = []string{"auto", "always", "never"}

func (f *flags) addGlobalFlags(root *cobra.Command) {
	set := root.PersistentFlags()
	set.StringVar(&f.color, "color", "auto", "use colour `WHEN`: auto, always or never")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "fold no findings, and list what is undecided and other details")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "print no notices, and in text and short only the findings that fail the run")
	set.BoolVar(&f.version, "version", false, "print tglint's version")
	set.BoolP("help", "h", false, "print this help")
	completeFlag(root, "color", colorModes)
}

// addFormatFlag declares --format with the formats that a command can write.
func addFormatFlag[W any](f *flags, cmd *cobra.Command, formats map[string]W) {
	names := slices.Sorted(maps.Keys(formats))
	cmd.Flags().StringVarP(&f.format, "format", "f", "text", "`FORMAT`: "+strings.Join(names, ", "))
	completeFlag(cmd, "format", names)
}

// pick returns the writer of a format.
func pick[W any](formats map[string]W, name string) (W, error) {
	return formats[name], oneOf("--format", name, slices.Sorted(maps.Keys(formats)))
}

// addTreeFlags declares the flags of every command that reads the tree.
func (f *flags) addTreeFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringArrayVar(&f.variables, "env", nil, "give get_env a variable, as `NAME=VALUE`; may be repeated")
	set.StringArrayVar(&f.features, "feature", nil, "set a feature flag, as `NAME=VALUE`; may be repeated")
	set.StringVar(&f.terragruntVersion, "terragrunt-version", "", "follow this `VERSION` of Terragrunt, not the one that the tree pins or else 1.1.3")
	set.StringArrayVar(&f.sourceMap, "source-map", nil, "read a remote module from a local checkout, as `URL=DIR`; may be repeated")
	set.BoolVar(&f.fetch, "fetch", false, "first download the remote modules and stack units, as tglint fetch does")
	set.BoolVar(&f.noCache, "no-cache", false, "neither use nor keep the record of what each unit reads")
	set.StringSliceVar(&f.enable, "enable", nil, "turn on `RULES`, separated by commas")
	set.StringSliceVar(&f.disable, "disable", nil, "turn off `RULES`, separated by commas")
	completeFlag(cmd, "enable", rules.Names())
	completeFlag(cmd, "disable", rules.Names())
}

// addSettingsFlags declares the flags of every command that reads the settings.
func (f *flags) addSettingsFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.config, "config", "", "take the settings from `FILE`, not from the nearest "+settings.FileName)
	set.StringVar(&f.environment, "environment", "", "check only the environment of this `NAME` in the settings")
	set.StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`")
}

// addBaseFlags declares the flags of every command that can review a change.
func (f *flags) addBaseFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.base, "base", "", "take the merge base of `REF` and HEAD as applied, and the working tree as the change")
	f.addTrustedRefFlag(cmd)
}

func (f *flags) addTrustedRefFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.trustedRef, "trusted-ref", "", "take the settings that grant access from the merge base of `REF`; none grants nothing")
}

// completeFlag has the shell offer a flag's values.
func completeFlag(cmd *cobra.Command, name string, values []string) {
	if err := cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err)
	}
}

func oneOf(flag, value string, allowed []string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q", flag, strings.Join(allowed, ", "), value)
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

// lintOptions checks the shared flags, and turns them into the options of a session.
func (c *invocation) lintOptions() (lint.Options, error) {
	options := lint.Options{
		WorkDir: c.workDir, Env: c.env, Config: c.config, Baseline: c.baseline, IgnoreBaseline: c.writeBaseline != "",
		Enable: c.enable, Disable: c.disable, SourceMap: map[string]string{},
	}
	var badVariable, badFeature error
	options.Environment, options.Base = c.environment, c.base
	options.TrustedRef, options.Notify = c.trustedRef, c.sayOnce()
	options.Variables, badVariable = assignments("--env", c.variables)
	options.Features, badFeature = assignments("--feature", c.features)
	if err := cmp.Or(badVariable, badFeature); err != nil {
		return options, err
	}
	if c.set.Changed("base") && c.base == "" {
		return options, errors.New("--base needs a ref, such as origin/main")
	}
	if c.set.Changed("trusted-ref") && c.trustedRef == "" {
		return options, errors.New("--trusted-ref needs a ref, such as origin/main, or none")
	}
	if c.set.Changed("terragrunt-version") {
		version, err := terragrunt.ParseRelease(c.terragruntVersion)
		if options.TerragruntVersion = &version; err != nil {
			return options, fmt.Errorf("--terragrunt-version: %w", err)
		}
	}
	for _, entry := range c.sourceMap {
		url, dir, ok := lint.SplitMapping(entry)
		if options.SourceMap[url] = dir; !ok {
			return options, fmt.Errorf("--source-map needs URL=DIR, not %q", entry)
		}
	}
	return options, nil
}
