package lint

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"tglint/internal/project"
	"tglint/internal/source"
	"tglint/internal/terragrunt"
	"tglint/internal/tgconfig"
)

// baseRelease returns the release that the flag or the base's own settings name, or nil if its pins decide.
func (s *Session) baseRelease(setup *baseSetup) *terragrunt.Release {
	switch {
	case s.options.TerragruntVersion != nil:
		return s.options.TerragruntVersion
	case setup.err != nil:
		return s.Settings.TerragruntVersion
	}
	return setup.settings.TerragruntVersion
}

func isSameRelease(a, b *terragrunt.Release) bool {
	return a == b || a != nil && b != nil && *a == *b
}

// followMovedPin drops terragrunt_version if it only repeats the base's pin, and the change moves that pin alone.
// The setting would otherwise hide the upgrade.
func (s *Session) followMovedPin(ctx context.Context, c *comparison) error {
	setting := s.Settings.TerragruntVersion
	if setting == nil || s.options.TerragruntVersion != nil || !isSameRelease(setting, c.setup.settings.TerragruntVersion) {
		return nil
	}
	if !slices.ContainsFunc(c.changed, s.mayPinRelease) {
		return nil
	}
	differs := func(pinned terragrunt.Release) bool { return pinned.From("") != *setting }
	before, err := s.pinnedReleases(ctx, s.fs.WithTree(c.tree, c.changed...))
	if err != nil || slices.ContainsFunc(before, differs) {
		return err
	}
	after, err := s.pinnedReleases(ctx, s.fs)
	if err != nil {
		return err
	}
	for _, pinned := range after {
		if differs(pinned) && !pinned.AllowsAny() {
			s.Settings.TerragruntVersion = nil
			s.notify("the change is read under Terragrunt %s, from %s; delete terragrunt_version from %s, which repeats the old pin",
				pinned, pinned.Origin(), s.Name(s.Settings.Path))
			break
		}
	}
	return nil
}

// Pipelines lists the files that CI runs.
func (s *Session) Pipelines() []string { return tgconfig.PipelineFiles(s.fs.NewReader()) }

func (s *Session) mayPinRelease(path string) bool {
	if terragrunt.IsPinFile(filepath.ToSlash(path)) || slices.Contains(s.Pipelines(), path) {
		return true
	}
	if filepath.Ext(path) != ".hcl" {
		return false
	}
	content, _ := s.fs.Read(path)
	return bytes.Contains(content, []byte("terragrunt_version_constraint"))
}

// pinnedReleases returns the release of each deployed unit, as it is without the setting.
func (s *Session) pinnedReleases(ctx context.Context, files *source.Snapshot) (releases []terragrunt.Release, err error) {
	options := s.loadOptions(environment{})
	options.Context.Version, options.Progress = nil, nil
	configs, err := project.Load(ctx, files, options, nil)
	if err != nil {
		return nil, err
	}
	tree := project.New(configs, project.Options{WorkDir: s.options.WorkDir, RoleOf: s.roleInSettings})
	for _, u := range slices.Concat(tree.Units, tree.Stacks) {
		if u.Role == project.Deployed {
			releases = append(releases, u.Version)
		}
	}
	return releases, nil
}

// checkReleaseAgainstPin says so if terragrunt_version contradicts the pin beside the settings.
func (s *Session) checkReleaseAgainstPin() {
	setting := s.Settings.TerragruntVersion
	if setting == nil || s.options.TerragruntVersion != nil {
		return
	}
	for _, name := range terragrunt.PinFiles {
		path := filepath.Join(filepath.Dir(s.Settings.Path), name)
		if !source.Within(source.Canonical(path), s.Root()) {
			continue
		}
		content, err := source.ReadFile(path)
		if err != nil {
			continue
		}
		pinned, err := terragrunt.FromPin(name, content)
		if err != nil {
			continue
		}
		if !pinned.Overlaps(*setting) {
			s.notify("%s pins Terragrunt %s, but terragrunt_version in %s wins with %s; delete the setting to follow the pin",
				s.Name(path), pinned, s.Name(s.Settings.Path), setting)
		}
		return
	}
}
