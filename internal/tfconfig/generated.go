package tfconfig

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
	"tglint/parser"
)

// Generated is a file that a generate block or a hook writes into the working directory.
type Generated struct {
	// Name and Contents may hold a partial.Unknown.
	Name, Contents string
	// Label is that of the generate block.
	Label string
	Span  diag.Span
	// Flags are those of Contents.
	Flags eval.Flags
	// Config is the text of the file that holds the block, if a secret goes into Contents. What it contains is no secret.
	Config string
	// KeepsExisting is set for if_exists = "skip".
	KeepsExisting bool
	// IsTentative is set where it is not sure that the file replaces one of its name, so that both count.
	IsTentative bool
	// MayBeAbsent is set if the block may be disabled, or may write to another path.
	MayBeAbsent bool
}

func (l Loader) generatedFile(g Generated) *File {
	l.Cache.generated.Trim(maxCached)
	return l.Cache.generated.Get(g, func() *File {
		f := g.parse()
		f.Name, f.Path, f.GeneratedBy, f.IsTentative = path.Base(g.Name), "", g.Span, g.IsTentative
		f.HidesNames = f.HidesNames || slices.ContainsFunc(f.Blocks, hasUnknownName)
		f.flags, f.config, f.mayBeAbsent = g.Flags, g.Config, g.MayBeAbsent
		f.share()
		return f
	})
}

// MayBeSecret reports whether some code is generated from a secret, and is not written out in the config.
func (m *Module) MayBeSecret(code diag.Span) bool {
	return slices.ContainsFunc(m.secretFiles, func(f *File) bool {
		return f.Name == code.Filename && (code.End.Byte > len(f.text) || !strings.Contains(f.config, f.text[code.Start.Byte:code.End.Byte]))
	})
}

// HasSecretDefault is MayBeSecret for the default of a variable.
func (m *Module) HasSecretDefault(v *Variable) bool { return m.MayBeSecret(v.defaultSpan) }

func hasUnknownName(block *parser.Block) bool {
	return block.Type != "provider" && slices.ContainsFunc(block.Labels, func(label string) bool { return !partial.IsKnown(label) })
}

var (
	setUpName   = regexp.MustCompile(`(?i)provider|backend|remote.?state|versions`)
	backendName = regexp.MustCompile(`(?i)backend|remote.?state`)
	otherName   = regexp.MustCompile(`(?i)output|variable|vars`)
)

func (g Generated) parse() *File {
	name := path.Base(g.Name)
	if partial.IsKnown(g.Contents) {
		f := parseFile(name, name, []byte(g.Contents))
		f.text = g.Contents
		return f
	}
	read, unknownBackend := outlineHCL, unknownBackendHCL
	if strings.HasSuffix(name, ".json") {
		read, unknownBackend = outlineJSON, unknownBackendJSON
	}
	o := read(g.Contents)
	f, title := parseFile(name, name, []byte(o.code)), g.Label+" "+name
	f.text = o.code
	f.noteLostBlocks(o.types)
	if o.hasHole && !f.HasBackend() && backendName.MatchString(title) {
		settings := parseFile(name, name, []byte(unknownBackend)).setUp
		f.Blocks, f.setUp = append(f.Blocks, settings...), append(f.setUp, settings...)
	}
	isSetUp := (setUpName.MatchString(title) || o.isSetUp()) && !otherName.MatchString(title)
	f.HidesSetUp = o.hasHole && isSetUp
	f.HidesNames = o.isBroken || o.hasHole && !isSetUp || f.SyntaxError != nil
	f.SyntaxError = nil // The unknown text may well mend it.
	return f
}

// noteLostBlocks compares the blocks that were read with the types of those that the text shows.
func (f *File) noteLostBlocks(types []string) {
	missing := map[string]int{}
	for _, blockType := range types {
		missing[blockType]++
	}
	for _, block := range f.Blocks {
		missing[block.Type]--
		hasUnknownLocal := block.Type == "locals" && slices.ContainsFunc(block.Attributes, func(a *parser.Attribute) bool { return !partial.IsKnown(a.Name) })
		f.lostNames = f.lostNames || hasUnknownLocal
	}
	for blockType, count := range missing {
		f.lostProvider = f.lostProvider || count > 0 && blockType == "provider"
		f.lostNames = f.lostNames || count > 0 && blockType != "provider" && blockType != "terraform"
	}
}
