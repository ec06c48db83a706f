package module

import (
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/partial"
)

// Generated is a file that a generate block or a hook writes into the working directory.
type Generated struct {
	// Name and Contents may hold a partial.Unknown.
	Name, Contents string
	// Label is that of the generate block.
	Label string
	Span  diag.Span
	// KeepsExisting is set for if_exists = "skip".
	KeepsExisting bool
	// Adds is set where it is not sure that the file replaces one of its name, so that both count.
	Adds bool
}

// maxGenerated keeps the cache small where each unit generates text of its own.
const maxGenerated = 1024

var keywords = []string{
	"output", "variable", "locals", "module", "backend", "cloud", "terraform_remote_state", "resource", "encryption",
	`"external"`, `"local_file"`, `"local_sensitive_file"`, "file(", "fileexists(", partial.Unknown,
}

func (l *Loader) generatedFile(g Generated) *file {
	name := g.Name
	if g.Adds {
		name = "./" + name
	}
	if !slices.ContainsFunc(keywords, func(word string) bool { return strings.Contains(g.Contents, word) }) {
		return &file{name: name, generated: g.Span}
	}
	l.generated.Trim(maxGenerated)
	return l.generated.Get(g, func() *file {
		f := g.parse()
		f.name, f.path, f.generated = name, "", g.Span
		for name, v := range f.variables {
			if v.Span = g.Span; !partial.IsKnown(name) {
				f.fault = &diag.Label{Message: "a variable's name is not known"}
			}
		}
		return f
	})
}

var (
	setUpName   = regexp.MustCompile(`(?i)provider|backend|remote.?state|versions`)
	backendName = regexp.MustCompile(`(?i)backend|remote.?state`)
	otherName   = regexp.MustCompile(`(?i)output|variable|vars`)
)

func (g Generated) parse() *file {
	if partial.IsKnown(g.Contents) {
		return parseFile(g.Name, g.Name, []byte(g.Contents))
	}
	read, unknownBackend := outlineHCL, unknownBackendHCL
	if strings.HasSuffix(g.Name, ".json") {
		read, unknownBackend = outlineJSON, unknownBackendJSON
	}
	o := read(g.Contents)
	f, title := parseFile(g.Name, g.Name, []byte(o.code)), g.Label+" "+g.Name
	if o.hasHole && f.backend == nil && backendName.MatchString(title) {
		f.backend = parseFile(g.Name, g.Name, []byte(unknownBackend)).backend
	}
	isSetUp := (setUpName.MatchString(title) || o.isSetUp()) && !otherName.MatchString(title)
	if f.hasHole = o.hasHole && isSetUp; o.isBroken || o.hasHole && !isSetUp {
		f.fault = &diag.Label{Message: "some of its text is not known"}
	}
	return f
}

// DoubtAbout names the possibility that unknown text in a provider or backend file declares more, or returns "".
func (l *Loader) DoubtAbout(files []Generated) string {
	for _, g := range files {
		if IsCode(g.Name) && !partial.IsKnown(g.Contents) && l.generatedFile(g).hasHole {
			return "a generated provider or backend file, whose text is not known, declares outputs or variables too"
		}
	}
	return ""
}
