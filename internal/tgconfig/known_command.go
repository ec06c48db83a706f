package tgconfig

import "strings"

// KnownCommand is what the user says that a run_cmd prints.
type KnownCommand struct {
	// Argv is how the command line starts. A word also stands for any path that ends in it.
	Argv   []string
	Prints string
}

// Matches reports whether a command line, without Terragrunt's own flags, is this command.
func (c KnownCommand) Matches(argv []string) bool {
	if len(argv) < len(c.Argv) {
		return false
	}
	for i, word := range c.Argv {
		if argv[i] != word && !strings.HasSuffix(argv[i], "/"+strings.TrimPrefix(word, "./")) {
			return false
		}
	}
	return true
}
