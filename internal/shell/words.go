package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

// expansion builds the fields of one word.
type expansion struct {
	// fields is split at unquoted blanks; whole is not.
	fields []string
	whole  string
	// started is set while the last field may still grow.
	started bool
	// status is that of the last command substitution.
	status status
}

func (e *expansion) add(text string) {
	e.whole = clip(e.whole + text)
	e.extend(text)
}

func (e *expansion) extend(text string) {
	if !e.started {
		e.fields, e.started = append(e.fields, ""), true
	}
	e.fields[len(e.fields)-1] = clip(e.fields[len(e.fields)-1] + text)
}

func (e *expansion) addSplit(text string, fields []string) {
	e.whole = clip(e.whole + text)
	for i, field := range fields {
		e.started = e.started && i == 0
		e.extend(field)
	}
}

func (sh *shell) text(word *syntax.Word) string { return sh.expand(word).whole }

func (sh *shell) fields(word *syntax.Word) []string {
	fields := sh.expand(word).fields
	if sh.steps += len(fields) / 8; sh.steps > limit.ScriptSteps {
		return []string{partial.Unknown}
	}
	return fields
}

func (sh *shell) expand(word *syntax.Word) *expansion {
	e := &expansion{}
	if word != nil {
		sh.expandParts(e, word.Parts, false)
	}
	return e
}

func (sh *shell) expandParts(e *expansion, parts []syntax.WordPart, quoted bool) {
	substitute := func(text string) {
		if quoted {
			e.add(text)
		} else {
			e.addSplit(text, strings.Fields(text))
		}
	}
	for _, part := range parts {
		if sh.steps += len(e.whole) / 1024; sh.steps > limit.ScriptSteps {
			e.add(partial.Unknown)
			return
		}
		switch p := part.(type) {
		case *syntax.Lit:
			e.add(unescape(p.Value, quoted))
		case *syntax.SglQuoted:
			e.add(p.Value)
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				e.add("")
			}
			sh.expandParts(e, p.Parts, true)
		case *syntax.ParamExp:
			switch words, isList := sh.elements(p); {
			case !isList:
				substitute(sh.parameter(p))
			case p.Length:
				e.add(numberText(len(words), !slices.Contains(words, partial.Unknown)))
			default:
				e.addSplit(strings.Join(words, " "), words)
			}
		case *syntax.ArithmExp:
			e.add(numberText(sh.arithmetic(p.X)))
		case *syntax.CmdSubst:
			child := sh.fork()
			child.errexit = false
			r := child.sequence(p.Stmts, "")
			e.status = r.status
			substitute(strings.TrimRight(r.out, "\n"))
		case *syntax.ProcSubst:
			sh.fork().sequence(p.Stmts, "")
			e.add(partial.Unknown)
		default:
			e.add(partial.Unknown)
		}
	}
}

func unescape(literal string, quoted bool) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var out strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("\"\\$`", literal[i+1]) >= 0) {
			i++
		}
		out.WriteByte(literal[i])
	}
	return out.String()
}

func (sh *shell) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Length || p.Repl != nil || p.Excl && (p.Index != nil || p.Names != 0) {
		return partial.Unknown
	}
	value := sh.variable(p.Param.Value)
	switch {
	case p.Excl:
		value = sh.variable(value)
	case p.Index != nil && p.Param.Value != "BASH_SOURCE":
		value = sh.element(p.Param.Value, p.Index)
	}
	if p.Slice != nil {
		if from, to, ok := sh.bounds(p.Slice, len(value)); ok && isPlain(nil, value+" ") {
			return value[from:to]
		}
		return partial.Unknown
	}
	if p.Exp == nil {
		return value
	}
	return sh.applyOperator(p, value)
}

// applyOperator follows what stands after the name in ${name:-default} and its like.
func (sh *shell) applyOperator(p *syntax.ParamExp, value string) string {
	if !known(value) {
		if _, removes := removals[p.Exp.Op]; removes || p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull {
			return partial.Unknown
		}
		return value
	}
	if _, removes := removals[p.Exp.Op]; removes {
		return sh.remove(value, p.Exp)
	}
	switch word := sh.text(p.Exp.Word); p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value != "" {
			return value
		}
		if p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull {
			sh.vars[p.Param.Value] = word
		}
		return word
	case syntax.AlternateUnsetOrNull:
		if value == "" {
			return ""
		}
		return word
	case syntax.AlternateUnset:
		if value != "" {
			return word
		}
		if position, err := strconv.Atoi(p.Param.Value); err == nil && position >= len(sh.args) {
			return ""
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value
	}
	return partial.Unknown
}

// variable gives a partial.Unknown for whatever the script did not set, since the environment may.
func (sh *shell) variable(name string) string {
	position, err := strconv.Atoi(name)
	switch {
	case name == "BASH_SOURCE" && sh.file != "":
		return sh.file
	case name == "PWD":
		return sh.dir
	case name == "0":
		return sh.args[0]
	case (err == nil || slices.Contains([]string{"#", "*", "@"}, name)) && sh.lostArgs:
		return partial.Unknown
	case name == "#":
		return strconv.Itoa(len(sh.args) - 1)
	case name == "*" || name == "@":
		return clip(strings.Join(sh.args[1:], " "))
	case err == nil && position >= 0 && position < len(sh.args):
		return sh.args[position]
	case err == nil:
		return ""
	}
	if value, set := sh.vars[name]; set {
		return append(elementsOf(value), "")[0]
	}
	return partial.Unknown
}
