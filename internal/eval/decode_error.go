package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
)

// decodeError is why a text does not decode, and on which of its lines. That is 0 if it cannot be told.
type decodeError struct {
	line  int
	cause string
}

func (e decodeError) Error() string { return e.cause }

func isDecoder(function string) bool {
	return function == "yamldecode" || function == "jsondecode" || function == "csvdecode"
}

var (
	csvLine   = regexp.MustCompile(`^.*?on line (\d+).*: `)
	quotation = regexp.MustCompile(` "(\\.|[^"\\])*"`)
)

// locate finds the line that a decoder's error is about.
func locate(decoder, text string, err error) decodeError {
	located := decodeError{cause: err.Error()}
	switch decoder {
	case "jsondecode":
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			located = decodeError{1 + strings.Count(text[:max(0, syntax.Offset-1)], "\n"), syntax.Error()}
		}
		if strings.HasPrefix(text, "\ufeff") {
			located.cause = "the text starts with a byte order mark, which JSON does not allow"
		}
	case "csvdecode":
		if match := csvLine.FindStringSubmatch(located.cause); match != nil {
			located.line, _ = strconv.Atoi(match[1])
			located.cause = located.cause[len(match[0]):]
		}
	case "yamldecode":
		// The library gives no position on the first line.
		noticed := ctyyaml.Error{}
		if errors.As(err, &noticed) {
			located.cause = noticed.Cause().Error()
		}
		// The library quotes what it stumbles on, such as a password that starts with * or !.
		located.cause = quotation.ReplaceAllString(located.cause, "")
		located.line = yamlLine(text, noticed.Line, located.cause)
	}
	return located
}

// yamlLine corrects the line at which the library noticed a fault. It counts some from 0 and some from 1, and
// notices an open quote or bracket only later. The fault is on the line after the longest start of the text that decodes.
func yamlLine(text string, noticed int, cause string) int {
	const mostBytes = 1 << 20
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	last, tries := min(noticed, len(lines)-1), 4
	if strings.Contains(cause, "end of stream") {
		tries = max(tries, mostBytes/(len(text)+1))
	}
	for good := last; good >= 0 && good > last-tries; good-- {
		if isYAML(strings.Join(lines[:good], "")) {
			return good + 1
		}
	}
	return last + 1
}

func isYAML(text string) bool {
	if limitExceededByYAML(text) != "" {
		return false
	}
	_, err := ctyyaml.YAMLDecodeFunc.Call([]cty.Value{cty.StringVal(text)})
	// Nothing but comments is a good start too.
	return err == nil || strings.Contains(err.Error(), "missing start of document")
}

// describeFailure words the error of a library function, with the file and the line that a decoder stopped at.
func describeFailure(call Call, err error) string {
	summary := call.Name + "() fails"
	located, isDecoding := errors.AsType[decodeError](err)
	if !isDecoding {
		return Sentence(summary, err.Error())
	}
	switch file := call.Args[0].File(); {
	case located.line == 0 && file != "":
		summary += " on " + file
	case located.line == 0:
	case file == "":
		summary += fmt.Sprintf(" on line %d of its text", located.line)
	case call.Args[0].x.holds == Rendered:
		summary += fmt.Sprintf(" on line %d of what %s renders", located.line, file)
	default:
		summary += fmt.Sprintf(" on %s:%d", file, located.line)
	}
	return Sentence(summary, located.cause)
}
