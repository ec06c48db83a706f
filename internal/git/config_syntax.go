package git

import (
	"fmt"
	"regexp"
	"strings"
)

// The syntax is that of https://git-scm.com/docs/git-config#_syntax. go-git's parser refuses
// files that git takes, such as those with Latin-1 or with a header like [branch.main].
var (
	configFiller = regexp.MustCompile(`^(?:\s+|[#;].*)*`)
	configHeader = regexp.MustCompile(`^\[([A-Za-z0-9.-]+)(?:[ \t]+("(?:[^"\\\n]|\\.)*"))?\]`)
	configName   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*(=|\n|$)`)
	escapedByte  = regexp.MustCompile(`\\(.)`)
	valueEscapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '"': `"`, '\\': `\`}
)

// parseConfig returns the settings of one file. With an error, it returns those before the mistake.
func parseConfig(content []byte) (config, error) {
	whole := strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
	var settings config
	section, rest := "", whole
	for {
		rest = rest[len(configFiller.FindString(rest)):]
		if rest == "" {
			return settings, nil
		}
		if header := configHeader.FindStringSubmatch(rest); header != nil {
			section, rest = strings.ToLower(header[1]), rest[len(header[0]):]
			if quoted := header[2]; quoted != "" {
				section += "." + escapedByte.ReplaceAllString(quoted[1:len(quoted)-1], "$1")
			}
			continue
		}
		name := configName.FindStringSubmatch(rest)
		value, isValid := "true", name != nil // A name alone is a true boolean.
		if isValid {
			rest = rest[len(name[0]):]
		}
		if isValid && name[2] == "=" {
			value, rest, isValid = cutConfigValue(rest)
		}
		if !isValid {
			return settings, fmt.Errorf("line %d is not valid", 1+strings.Count(whole[:len(whole)-len(rest)], "\n"))
		}
		settings = append(settings, setting{section + "." + strings.ToLower(name[1]), value})
	}
}

// cutConfigValue reads a value up to a comment or the end of its line.
func cutConfigValue(text string) (value, rest string, isValid bool) {
	var read []byte
	isQuoted, spaces, i := false, "", 0
	for ; i < len(text) && text[i] != '\n'; i++ {
		c := text[i]
		if !isQuoted && (c == '#' || c == ';') {
			break
		}
		if !isQuoted && (c == ' ' || c == '\t') {
			if len(read) > 0 {
				spaces += string(c)
			}
			continue
		}
		read, spaces = append(read, spaces...), ""
		switch {
		case c == '"':
			isQuoted = !isQuoted
		case c != '\\':
			read = append(read, c)
		case i+1 < len(text):
			i++
			escaped, isKnown := valueEscapes[text[i]]
			if !isKnown {
				return "", text[i:], false
			}
			read = append(read, escaped...)
		}
	}
	return string(read), text[i:], !isQuoted
}
