package tfconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// Error is something that Terraform refuses in a module, whatever its inputs.
type Error struct {
	Kind ErrorKind
	Span diag.Span
	// Key tells the error from others in its file, without a line number. Baselines hold it.
	Key           string
	Message, Help string
	Related       []diag.Label
	// Assumption is the possibility, as a clause, that Terraform accepts the code all the same. It is "" if there is none.
	Assumption string
	// Undeclared is the address, such as var.name, whose declaration would remove the error. It may be "".
	Undeclared string
	// MissingFile is the path, from the module, of a file that would remove the error. It may be "".
	MissingFile string
	// Provider is the configuration, such as aws.east, in which the error stands. Terraform evaluates only those in use.
	Provider string
	// NeedsInstance is set if Terraform passes over the error in a module that has no instance.
	NeedsInstance bool

	// refusedBy is the one engine that refuses the code, or AnyEngine.
	refusedBy               terragrunt.Engine
	onlyInRoot, onlyInChild bool
}

// Overlaps reports whether the error, or one of its repeats, touches a span.
func (e *Error) Overlaps(at diag.Span) bool {
	return e.Span.Overlaps(at) || slices.ContainsFunc(e.Related, func(l diag.Label) bool { return l.Span.Overlaps(at) })
}

// ErrorKind sorts errors by the rule that reports them.
type ErrorKind uint8

// The kinds.
const (
	Invalid ErrorKind = iota
	UndeclaredReference
	CallMismatch
	FailingExpression
)

// errorList gathers errors. One that repeats the key of another in its file becomes a related span of that.
type errorList struct {
	errors    []Error
	positions map[errorIdentity]int
	// assumption goes on each error that has none of its own.
	assumption string
}

type errorIdentity struct{ file, key, assumption, provider string }

const (
	maxRelated = 3
	// maxSuggestions bounds the search for similar names in a module that is wrong throughout.
	maxSuggestions = 100
)

func (l *errorList) add(e Error) {
	e.Assumption = cmp.Or(e.Assumption, l.assumption)
	identity := errorIdentity{e.Span.Filename, e.Key, e.Assumption, e.Provider}
	if i, isRepeat := l.positions[identity]; isRepeat {
		if first := &l.errors[i]; len(first.Related) < maxRelated {
			first.Related = append(first.Related, diag.Label{Span: e.Span, Message: "here too"})
		}
		return
	}
	if l.positions == nil {
		l.positions = map[errorIdentity]int{}
	}
	l.positions[identity] = len(l.errors)
	l.errors = append(l.errors, e)
}

func (l *errorList) nearest(word string, names []string) string {
	if len(l.errors) > maxSuggestions {
		return ""
	}
	return diag.Nearest(word, names)
}

// suggest returns help that names what a misspelt word likely meant, or else some other help.
func (l *errorList) suggest(word string, names []string, otherwise string) string {
	if name := l.nearest(word, names); name != "" {
		return "did you mean " + name + "?"
	}
	return otherwise
}

// title writes a block's header, as in `resource "aws_vpc" "main"`.
func title(block *parser.Block) string {
	words := []string{block.Type}
	for _, label := range block.Labels {
		words = append(words, fmt.Sprintf("%q", label))
	}
	return strings.Join(words, " ")
}

func isJSON(at diag.Span) bool { return strings.HasSuffix(at.Filename, ".json") }

func otherEngine(engine terragrunt.Engine) terragrunt.Engine {
	if engine == terragrunt.OpenTofu {
		return terragrunt.Terraform
	}
	return terragrunt.OpenTofu
}

// onlyIn is the error for a feature that one engine has, and the other refuses.
func onlyIn(engine terragrunt.Engine, feature string, at diag.Span) Error {
	names := map[terragrunt.Engine]string{terragrunt.OpenTofu: "OpenTofu", terragrunt.Terraform: "Terraform"}
	return Error{
		Span: at, Key: feature, refusedBy: otherEngine(engine),
		Message: fmt.Sprintf("only %s has %s, and the unit runs %s", names[engine], feature, names[otherEngine(engine)]),
		Help:    "remove it, or change terraform_binary",
	}
}

func sortErrors(errors []Error) {
	slices.SortStableFunc(errors, func(a, b Error) int { return diag.CompareSpans(a.Span, b.Span) })
}
