package backend

import (
	"cmp"
	"maps"
	"slices"

	"tglint/internal/partial"
)

// Setting is the value of an argument or of an environment variable. Its text may hold a partial.Unknown.
type Setting struct {
	Text string
	// Secret is set if the text must not be shown, and Varies if another run may have another text.
	Secret, Varies bool
}

// Config is all that decides where a unit keeps its state.
type Config struct {
	// Type is the label of the backend block, or "cloud".
	Type string
	// Settings holds those of SettingNames that are set.
	Settings map[string]Setting
	// Env holds the environment variables that the tree gives to Terraform.
	Env map[string]Setting
	// Workspace is the selected workspace. Without a text, it is the default one.
	Workspace Setting
	// Dir is where a relative local path starts. It is "" if that is a working copy.
	Dir string
	// Incomplete is set if init is given further settings that are not known.
	Incomplete bool
}

// SettingNames lists the arguments that pick a state of a backend. A dot leads into a block or an object.
func SettingNames(backendType string) []string { return backends[backendType].settings }

// KeySetting names the argument that should tell one unit's state from another's.
func KeySetting(backendType string) string {
	return cmp.Or(backends[backendType].keySetting, "key")
}

// Address returns the address of the state.
func (c Config) Address() Address {
	b, isKnown := backends[c.Type]
	if !isKnown {
		return Address{Backend: c.Type, Key: partial.Unknown, Incomplete: true}
	}
	a := b.locate(c)
	if !a.IsZero() {
		a.Incomplete = a.Incomplete || c.Incomplete
	}
	return a
}

// Varies reports whether another run of the same tree may have another address.
func (c Config) Varies() bool {
	a := c.Address()
	isLeftToEnvironment := a.Backend == "pg" && a.Service == "" || a.Backend == "remote" && a.Container == ""
	return isLeftToEnvironment || a != c.without(func(s Setting) bool { return s.Varies }).Address()
}

// Masked returns the address with mask applied to each part that a secret setting goes into.
func (c Config) Masked(mask func(text string) string) Address {
	a, public := c.Address(), c.without(func(s Setting) bool { return s.Secret }).Address()
	masked := func(text, publicText string) string {
		if text == publicText || text == "" {
			return text
		}
		return mask(text)
	}
	if !isPublicCloud(a.Service) {
		a.Service = masked(a.Service, public.Service)
	}
	a.Container, a.Key = masked(a.Container, public.Container), masked(a.Key, public.Key)
	return a
}

// without makes some settings unknown. The parts of the address that then change are those that depend on them.
func (c Config) without(drops func(Setting) bool) Config {
	drop := func(settings map[string]Setting) map[string]Setting {
		for name, s := range settings {
			if drops(s) {
				settings[name] = Setting{Text: partial.Unknown}
			}
		}
		return settings
	}
	c.Settings, c.Env = drop(maps.Clone(c.Settings)), drop(maps.Clone(c.Env))
	if drops(c.Workspace) {
		c.Workspace = Setting{Text: partial.Unknown}
	}
	return c
}

// With returns the config with one more setting, as -backend-config gives it.
func (c Config) With(name string, s Setting) Config {
	if slices.Contains(SettingNames(c.Type), name) {
		settings := map[string]Setting{}
		maps.Copy(settings, c.Settings)
		settings[name] = s
		c.Settings = settings
	}
	return c
}

// get returns an argument, or else the first of the variables that the backend falls back on, or "".
func (c Config) get(name string, variables ...string) string {
	text := c.Settings[name].Text
	for _, variable := range variables {
		text = cmp.Or(text, c.Env[variable].Text)
	}
	return text
}

const defaultWorkspace = "default"

func (c Config) workspace() string { return cmp.Or(c.Workspace.Text, defaultWorkspace) }

func (c Config) inDefaultWorkspace() bool { return c.workspace() == defaultWorkspace }
