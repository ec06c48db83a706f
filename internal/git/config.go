package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tglint/internal/source"
)

// config is git's settings, in the order in which they are read. The last value of a key wins.
type config []setting

// setting has a key as `git config --list` prints it: in lower case, but for the subsection.
type setting struct{ key, value string }

func (c config) all(key string) (values []string) {
	for _, s := range c {
		if s.key == key {
			values = append(values, s.value)
		}
	}
	return values
}

func (c config) lookup(key string) (value string, isSet bool) {
	values := c.all(key)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

func (c config) get(key string) string {
	value, _ := c.lookup(key)
	return value
}

func (c config) isOn(key string) bool { return isTrue(c.get(key)) }

func isTrue(value string) bool {
	number, _ := strconv.Atoi(value)
	return number != 0 || slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(value))
}

// subsection returns "origin" if the key is remote.origin.url, and the section and name are "remote" and "url".
func (s setting) subsection(section, name string) (string, bool) {
	rest, isInSection := strings.CutPrefix(s.key, section+".")
	subsection, hasName := strings.CutSuffix(rest, "."+name)
	return subsection, isInSection && hasName
}

// readConfig returns the settings of the system, the user, the repository, the work tree and the environment.
// With an error, it returns all that could be read.
func (l layout) readConfig() (config, error) {
	r := configReader{layout: l}
	for _, path := range l.sharedConfigFiles() {
		r.add(path, 0)
	}
	r.add(filepath.Join(l.commonDir, "config"), 0)
	if r.settings.isOn("extensions.worktreeconfig") {
		r.add(filepath.Join(l.gitDir, "config.worktree"), 0)
	}
	count, _ := strconv.Atoi(l.getenv("GIT_CONFIG_COUNT"))
	for i := 0; i < count && l.getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)) != ""; i++ {
		key := normalizeKey(l.getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)))
		r.settings = append(r.settings, setting{key, l.getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	return r.settings, r.err
}

func normalizeKey(key string) string {
	names := strings.Split(key, ".")
	last := len(names) - 1
	names[0], names[last] = strings.ToLower(names[0]), strings.ToLower(names[last])
	return strings.Join(names, ".")
}

// sharedConfigFiles lists the config files of the system and of the user.
func (l layout) sharedConfigFiles() (paths []string) {
	if !isTrue(l.getenv("GIT_CONFIG_NOSYSTEM")) {
		system := "/etc/gitconfig"
		if programs := l.getenv("ProgramFiles"); programs != "" {
			system = filepath.Join(programs, "Git", "etc", "gitconfig")
		}
		paths = append(paths, cmp.Or(l.getenv("GIT_CONFIG_SYSTEM"), system))
	}
	if global := l.getenv("GIT_CONFIG_GLOBAL"); global != "" {
		return append(paths, global)
	}
	return append(paths, l.xdgFile("config"), l.expandHome("~/.gitconfig"))
}

func (l layout) xdgFile(name string) string {
	if dir := l.getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return l.expandHome("~/.config/git/" + name)
}

// expandHome returns "" for a path in a home directory that is not known.
func (l layout) expandHome(path string) string {
	rest, isInHome := strings.CutPrefix(path, "~/")
	home := cmp.Or(l.getenv("HOME"), l.getenv("USERPROFILE"))
	switch {
	case !isInHome:
		return path
	case home == "":
		return ""
	}
	return filepath.ToSlash(home) + "/" + rest
}

// readUserFile returns the file that a setting names, or else the one of that name in ~/.config/git.
func (l layout) readUserFile(settings config, key, name string) []byte {
	if path, isSet := settings.lookup(key); isSet {
		return l.readFrom(l.Dir, l.expandHome(path))
	}
	return l.readFrom(l.Dir, l.xdgFile(name))
}

type configReader struct {
	layout
	settings config
	err      error
}

// maxIncludeDepth is where git takes includes for a cycle.
const maxIncludeDepth = 10

func (r *configReader) add(path string, depth int) {
	settings, err := parseConfig(r.readFrom(r.Dir, path))
	if err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("%s: %w", path, err))
	}
	dir := filepath.Dir(path)
	for _, s := range settings {
		r.settings = append(r.settings, s)
		condition, isConditional := s.subsection("includeif", "path")
		if s.key != "include.path" && (!isConditional || !r.holds(condition, dir)) {
			continue
		}
		if depth == maxIncludeDepth {
			r.err = cmp.Or(r.err, fmt.Errorf("%s: the includes form a cycle", path))
		} else if included := r.expandHome(s.value); included != "" && r.err == nil {
			r.add(source.Join(dir, included), depth+1)
		}
	}
}

// holds evaluates the condition of an includeIf section in a file in dir.
func (r *configReader) holds(condition, dir string) bool {
	kind, glob, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	if kind == "onbranch" {
		return matchGlob(glob, r.branch())
	}
	glob = r.expandHome(glob)
	if rest, isRelative := strings.CutPrefix(glob, "./"); isRelative {
		glob = filepath.ToSlash(dir) + "/" + rest
	} else if !filepath.IsAbs(glob) {
		glob = "**/" + glob
	}
	gitDir := filepath.ToSlash(r.gitDir)
	return kind == "gitdir" && matchGlob(glob, gitDir) || kind == "gitdir/i" && matchGlob(strings.ToLower(glob), strings.ToLower(gitDir))
}
