package shell

import (
	"slices"
	"strings"
)

// outline is what can be told of a wrapper without running it: which lines may run, and which share a name.
type outline struct {
	// uses lists the lines that mention a name, and sets those that give it a value.
	uses, sets map[string][]*line
	// subcommand is the first argument, if the program compares something with it.
	subcommand string
	args       []string
	reached    map[*line]bool
}

func newOutline(lines []*line, args []string) *outline {
	o := &outline{uses: map[string][]*line{}, sets: map[string][]*line{}, args: args, reached: map[*line]bool{}}
	words := operands(args)
	for _, l := range lines {
		if len(words) > 0 && slices.Contains(l.labels(), words[0]) {
			o.subcommand = words[0]
		}
		if l.isImport() {
			continue
		}
		for _, name := range names(l.tokens) {
			o.uses[name] = append(o.uses[name], l)
		}
		for _, name := range l.targets() {
			o.sets[name] = append(o.sets[name], l)
		}
	}
	return o
}

func names(tokens []token) (all []string) {
	for _, t := range tokens {
		if all = append(all, t.names...); !t.isString && identifier.MatchString(t.text) {
			all = append(all, t.text)
		}
	}
	return all
}

func (l *line) index(codes ...string) int {
	return slices.IndexFunc(l.tokens, func(t token) bool { return !t.isString && slices.Contains(codes, t.text) })
}

func (l *line) mentions(words ...string) bool {
	return slices.ContainsFunc(l.tokens, func(t token) bool { return slices.Contains(words, t.text) })
}

func (l *line) isImport() bool {
	return l.index("import", "from") == 0 || l.index("require") > 0 && l.tokens[len(l.tokens)-1].text != "{" && len(l.tokens)-l.index("require") <= 5 ||
		l.function() == "" && (l.index("exports") == 2 || l.index("export") == 0 && l.index("{") == 1)
}

var keywords = strings.Fields("const let var export for self this await async str list string")

// targets returns the names to which a line gives a value, or adds one.
func (l *line) targets() []string {
	end := l.index("=", "append", "extend", "push")
	if l.tokens[0].is("for") {
		end = l.index("in", "of")
	} else if call := l.index("("); call >= 0 && call < end {
		return nil
	}
	return slices.DeleteFunc(names(l.tokens[:max(end, 0)]), func(name string) bool { return slices.Contains(keywords, name) })
}

// function returns the name of the function that a line defines, or "".
func (l *line) function() string {
	if i := l.index("def", "function"); i >= 0 && i <= 3 && i+1 < len(l.tokens) && !l.tokens[i+1].is("(") && (i == 0 || !l.tokens[i-1].is("(")) {
		return l.tokens[i+1].text
	}
	equals := l.index("=")
	if equals < 1 || equals > 3 || equals+2 >= len(l.tokens) {
		return ""
	}
	first := l.tokens[equals+1]
	if first.is("function") || first.is("lambda") || l.index("=>") > 0 && (first.is("(") || first.is("async") || l.tokens[equals+2].is("=>")) {
		return l.tokens[equals-1].text
	}
	return ""
}

// labels returns the words that a line compares with, or declares as subcommands.
func (l *line) labels() (words []string) {
	for i, t := range l.tokens {
		isCompared := i > 0 && slices.ContainsFunc([]string{"==", "===", "case"}, l.tokens[i-1].is)
		isDeclared := i > 1 && slices.ContainsFunc([]string{"add_parser", "command"}, l.tokens[i-2].is)
		isKey := i+2 < len(l.tokens) && l.tokens[i+1].is(":") && !l.tokens[i+2].isString && l.index("=") > 0
		if t.isString && (isCompared || isDeclared || isKey) && t.text != "__main__" {
			words = append(words, t.text)
		}
	}
	return words
}

// isForAnotherSubcommand reports whether the block that a line opens is passed over for these arguments.
func (o *outline) isForAnotherSubcommand(l *line) bool {
	labels := l.labels()
	if l.index("if") == 0 && l.index("False") == 1 {
		return true
	}
	if o.subcommand == "" {
		return false
	}
	if branch := l.index("if", "elif", "case"); len(labels) > 0 && branch >= 0 && branch <= 2 {
		return !slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(o.args, label) })
	}
	isOtherwise := l.index("else", "default") >= 0 && l.index("else", "default") <= 1
	return isOtherwise && l.previous != nil && slices.Contains(l.previous.labels(), o.subcommand)
}

// mayRun reports whether anything leads to a line.
func (o *outline) mayRun(l *line) bool {
	if l == nil {
		return true
	}
	if reached, isKnown := o.reached[l]; isKnown {
		return reached
	}
	o.reached[l] = false
	o.reached[l] = o.mayRun(l.parent) && !o.isForAnotherSubcommand(l) && (l.function() == "" || o.isCalled(l))
	return o.reached[l]
}

func (o *outline) isCalled(definition *line) bool {
	name := definition.function()
	isSubcommand := len(o.args) > 0 && strings.Contains(name, strings.ReplaceAll(o.args[0], "-", "_"))
	if decorator := definition.previous; decorator != nil && decorator.tokens[0].is("@") {
		for ; decorator != nil && decorator.tokens[0].is("@"); decorator = decorator.previous {
			if decorator.mentions("command") && (decorator.mentions("click") || isSubcommand || decorator.mentions(o.args...)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(o.uses[name], func(l *line) bool {
		// A function that is only handed over, as in set_defaults(func=show), belongs to the subcommand of its name.
		isHandedOver := o.subcommand != "" && !l.calls(name)
		return l != definition && (!isHandedOver || isSubcommand || l.pairs(o.subcommand, name)) && o.mayRun(l)
	})
}

func (l *line) calls(name string) bool {
	for i, t := range l.tokens[1:] {
		if t.is("(") && l.tokens[i].is(name) || slices.Contains(t.names, name) {
			return true
		}
	}
	return false
}

// pairs reports whether a subcommand is the last one that is declared before a name.
func (l *line) pairs(subcommand, name string) bool {
	const reach = 8
	before := &line{tokens: l.tokens[:min(l.index(name)+1, len(l.tokens))]}
	for range reach {
		if labels := before.labels(); len(labels) > 0 {
			return labels[len(labels)-1] == subcommand
		}
		if l = l.previous; l == nil {
			break
		}
		before = l
	}
	return false
}

// maxSources bounds the lines that are taken to feed one call.
const maxSources = 64

// sources returns the pieces of code that may feed a call: the lines that set its names, and the calls of its function.
func (o *outline) sources(call *line, arguments []token) []*line {
	found := []*line{{tokens: arguments, parent: call.parent, at: call.at}}
	seen := map[*line]bool{call: true}
	add := func(l *line, tokens []token) {
		if !seen[l] && len(found) < maxSources && o.mayRun(l) {
			seen[l], found = true, append(found, &line{tokens: tokens, parent: l.parent, at: l.at})
		}
	}
	if call.function() != "" {
		found[0].parent = call
	}
	for i := 0; i < len(found); i++ {
		function := found[i].enclosingFunction()
		for _, name := range names(found[i].tokens) {
			for _, l := range o.sets[name] {
				if outer := l.enclosingFunction(); (outer == nil || outer == function) && l.function() == "" {
					add(l, l.tokens)
				}
			}
			if function != nil && slices.Contains(names(function.parameters()), name) {
				for _, l := range o.uses[function.function()] {
					if l != function {
						add(l, l.argumentsAfter(l.index(function.function())))
					}
				}
			}
		}
	}
	return found
}

func (l *line) enclosingFunction() *line {
	for l = l.parent; l != nil && l.function() == ""; {
		l = l.parent
	}
	return l
}

func (l *line) parameters() []token {
	if arrow := l.index("=>"); arrow > 0 {
		return l.tokens[min(l.index("=")+1, arrow):arrow]
	}
	return l.argumentsAfter(l.index("(") - 1)
}

// argumentsAfter returns what stands in the brackets after a token.
func (l *line) argumentsAfter(i int) []token {
	if i < 0 || i+1 >= len(l.tokens) || !l.tokens[i+1].is("(") {
		return nil
	}
	depth := 0
	for j, t := range l.tokens[i+1:] {
		if depth += number(t.is("(")) - number(t.is(")")); depth == 0 {
			return l.tokens[i+2 : i+1+j]
		}
	}
	return l.tokens[i+2:]
}
