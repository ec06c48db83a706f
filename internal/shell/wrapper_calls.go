package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/limit"
	"tglint/internal/partial"
)

var (
	// starters are the functions of Python and Node that start a process.
	starters = strings.Fields("check_output check_call Popen popen system getoutput getstatusoutput create_subprocess_exec create_subprocess_shell " +
		"exec execSync execFile execFileSync execAsync execFileAsync spawn spawnSync execa execaSync execaCommand execaCommandSync")
	toolName = regexp.MustCompile(`terragrunt|terraform|tofu`)
	// toolCall finds a tool where a command starts, in a string.
	toolCall = regexp.MustCompile(`(?:^|&&|;|\(| -- )\s*(?:\w+=\S*\s+)*(?:\S*/)?(terragrunt|terraform|tofu)(?:\s|$)`)
	// choosesDir are the words by which a program runs the tool somewhere else.
	choosesDir = regexp.MustCompile(`^cwd$|chdir|working-dir|WORKING_DIR|-config|(^|\s)cd\s`)
	// takesArguments are the names through which a program gets its command line.
	takesArguments = []string{"argv", "args", "parse_args", "parseArgs", "opts"}
)

// inferFromProgram records the calls in a Python or JavaScript program that plainly ask for outputs.
func (sh *shell) inferFromProgram(l *language, path, code string, args []string) {
	lines := sh.programLines(l, path, code)
	o := newOutline(lines, args)
	var changesOfDir []*line
	for _, each := range o.uses["chdir"] {
		if arguments := each.argumentsAfter(each.index("chdir")); arguments != nil && o.mayRun(each) && len(changesOfDir) < maxSources {
			changesOfDir = slices.Concat(changesOfDir, []*line{{tokens: []token{{text: "chdir"}}}}, o.sources(each, arguments))
		}
	}
	var calls [][]*line
	for _, each := range lines {
		if arguments := each.startsProcess(o); len(arguments) > 0 && sh.steps <= limit.ScriptSteps && o.mayRun(each) {
			sources := o.sources(each, arguments)
			sh.steps += len(sources) + len(lines)/64
			calls = append(calls, sources)
		}
	}
	for _, sources := range calls {
		tool, words := toolWords(sources)
		if slices.Contains(words, "apply") {
			return // It makes the outputs that it then reads.
		}
		if !slices.Contains(words, "output") || slices.Contains(words, "--help") || slices.Contains(words, "-help") {
			continue
		}
		read := Read{Tool: tool, ReadsState: true, OfStack: slices.Contains(words, "stack"), Script: sources[0].at}
		sh.infer(read, sh.producersOf(slices.Concat(sources, changesOfDir), path, args))
	}
}

// startsProcess returns the arguments of a line's call that starts a process, or nil.
func (l *line) startsProcess(o *outline) []token {
	for i, t := range l.tokens {
		if t.isString || i > 0 && (l.tokens[i-1].is("def") || l.tokens[i-1].is("function")) {
			continue
		}
		isStarter := slices.Contains(starters, t.text)
		if t.text == "run" || t.text == "call" {
			isOwn := slices.ContainsFunc(o.uses[t.text], func(use *line) bool { return use.function() == t.text })
			isMethod := i > 1 && l.tokens[i-1].is(".")
			isStarter = isMethod && (l.tokens[i-2].is("subprocess") || l.tokens[i-2].is("sp")) || !isMethod && !isOwn
		}
		if (isStarter || t.text == "$") && i+1 < len(l.tokens) && l.tokens[i+1].isString {
			return l.tokens[i+1 : i+2]
		}
		if arguments := l.argumentsAfter(i); isStarter && arguments != nil {
			return arguments
		}
	}
	return nil
}

// toolWords returns the tool that a call starts and the words that it may be given, or nothing.
func toolWords(sources []*line) (tool string, words []string) {
	for _, l := range sources {
		for i, t := range l.tokens {
			if !t.isString || i > 0 && l.tokens[i-1].is("[") && i > 1 && isSubscripted(l.tokens[i-2]) {
				continue
			}
			words = append(words, strings.Fields(t.text)...)
			if match := toolCall.FindStringSubmatch(t.text); match != nil && tool == "" && !isPassedOn(l.tokens[:i]) {
				tool = match[1]
			}
		}
	}
	if tool == "" {
		return "", nil
	}
	return tool, words
}

func isSubscripted(t token) bool {
	return t.is("]") || t.is(")") || !t.isString && identifier.MatchString(t.text) && !t.is("in")
}

// isPassedOn reports whether a string is an argument of another program, as in ["grep", "terragrunt output"].
func isPassedOn(before []token) bool {
	for i, t := range slices.Backward(before) {
		switch {
		case t.isString:
			isDefault := i > 1 && (before[i-2].is("get") || before[i-2].is("getenv"))
			return !isDefault && !slices.Contains([]string{"-c", "-lc", "--", "env"}, t.text)
		case !t.is(",") && !t.is("["):
			return false
		}
	}
	return false
}

// producersOf guesses where a call runs the tool, from the program's arguments and the paths that feed the call.
func (sh *shell) producersOf(sources []*line, script string, args []string) []string {
	given, bases := values(args), []string{sh.dir}
	if script != "" {
		bases = append(bases, filepath.Dir(script), filepath.Dir(filepath.Dir(script)))
	}
	if sh.host.RepoRoot != "" {
		bases = append(bases, sh.host.RepoRoot)
	}
	var whole, filled []string
	usesArguments, movesAway := false, false
	for _, l := range sources {
		usesArguments = usesArguments || l.index(takesArguments...) >= 0
		movesAway = movesAway || slices.ContainsFunc(l.tokens, func(t token) bool { return choosesDir.MatchString(t.text) })
		for _, path := range l.paths() {
			if known(path) {
				whole = append(whole, path)
			} else {
				filled = append(filled, fillHoles(path, given)...)
			}
		}
	}
	if !movesAway {
		return []string{sh.dir}
	}
	if dirs := sh.unitsNamed(whole, bases...); len(dirs) > 0 && (!usesArguments || len(given) == 0) {
		return dirs
	}
	if dirs := sh.unitsNamed(filled, bases...); len(dirs) > 0 {
		return dirs
	}
	if dirs := sh.unitsNamed(given, append(bases, within(sh.dir, ".."))...); len(dirs) > 0 || slices.ContainsFunc(given, looksLikePath) {
		return dirs
	}
	return sh.unitsNamed(whole, bases...)
}

func looksLikePath(word string) bool { return strings.Contains(word, "/") || !known(word) }

// paths returns the words of a line's strings, and what it joins with / or join(). A leading unknown base is left off.
func (l *line) paths() (paths []string) {
	for i, t := range l.tokens {
		switch {
		case t.isString && (i == 0 || !l.tokens[i-1].is("/")):
			paths = append(paths, values(strings.Fields(t.text))...)
			if i+1 < len(l.tokens) && l.tokens[i+1].is("+") && strings.HasSuffix(t.text, "/") {
				paths = append(paths, t.text+partial.Unknown)
			}
		case t.is("join") || t.is("resolve") || t.is("Path") || t.is("joinpath"):
			paths = append(paths, joinPieces(l.argumentsAfter(i), ","))
		case t.is("/") && l.index("/") == i:
			paths = append(paths, joinPieces(l.tokens[max(i-2, 0):], "/"))
		}
	}
	for i, path := range paths {
		for strings.HasPrefix(path, partial.Unknown+"/") {
			path = strings.TrimPrefix(path, partial.Unknown+"/")
		}
		paths[i] = strings.Trim(path, `"'`)
	}
	return paths
}

func joinPieces(tokens []token, separator string) string {
	pieces, depth := []string{partial.Unknown}, 0
	for _, t := range tokens {
		depth += number(t.is("(") || t.is("[")) - number(t.is(")") || t.is("]"))
		switch {
		case t.is(separator) && depth <= 0:
			pieces = append(pieces, partial.Unknown)
		case t.is(",") && depth <= 0:
			return strings.Join(pieces, "/")
		case t.isString && depth <= 0:
			pieces[len(pieces)-1] = t.text
		}
	}
	return strings.Join(pieces, "/")
}

// fillHoles puts runs of arguments into the unknown parts of a path.
func fillHoles(path string, args []string) (paths []string) {
	holes := strings.Count(path, partial.Unknown)
	if strings.ReplaceAll(path, partial.Unknown, "") == "" {
		return nil
	}
	for start := 0; start+holes <= min(len(args), maxTurns); start++ {
		filled := path
		for _, arg := range args[start : start+holes] {
			filled = strings.Replace(filled, partial.Unknown, arg, 1)
		}
		paths = append(paths, filled)
	}
	return paths
}
