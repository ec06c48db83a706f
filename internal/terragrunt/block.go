package terragrunt

import (
	"slices"

	"tglint/parser"
)

// Availability says what it takes to use an argument, a block or a function.
type Availability struct {
	// Since is the first release that has it. It is zero for what is as old as 0.23.
	Since Change
	// Experiment must be on, unless it is "".
	Experiment string
	// Removed is the first release that refuses it again, or zero.
	Removed Change
}

// IsRemovedIn reports whether a release no longer accepts it.
func (a Availability) IsRemovedIn(v Release) bool { return a.Removed != Change{} && v.Has(a.Removed) }

// Argument describes one `name = value` setting.
type Argument struct {
	Name     string
	Required bool
	// Place is left out where it is that of the enclosing block.
	Place Place
	Availability
}

// Block describes a type of block, or the top of a file.
type Block struct {
	Name  string
	Label Label
	// Single blocks may stand only once in a file.
	Single bool
	// Place is left out where it is that of the enclosing block.
	Place Place
	Availability
	Arguments []Argument
	// AnyArgument is set where the author chooses the names.
	AnyArgument bool
	Blocks      []*Block
}

// Label says whether a block takes a label.
type Label uint8

// The kinds of label.
const (
	NoLabel Label = iota
	OptionalLabel
	RequiredLabel
)

// Argument returns the named argument, or nil.
func (b *Block) Argument(name string) *Argument {
	for i := range b.Arguments {
		if b.Arguments[i].Name == name {
			return &b.Arguments[i]
		}
	}
	return nil
}

// Block returns the named type of nested block, or nil.
func (b *Block) Block(name string) *Block {
	for _, inner := range b.Blocks {
		if inner.Name == name {
			return inner
		}
	}
	return nil
}

// ArgumentNames lists the arguments in the order of the schema.
func (b *Block) ArgumentNames() (names []string) {
	for _, a := range b.Arguments {
		names = append(names, a.Name)
	}
	return names
}

// BlockNames lists the types of nested block in the order of the schema.
func (b *Block) BlockNames() (names []string) {
	for _, inner := range b.Blocks {
		names = append(names, inner.Name)
	}
	return names
}

// Syntax lists the blocks of configs and stack files, which the parser needs for JSON.
var Syntax = syntaxOf(slices.Concat(Config.Blocks, IncludedStack.Blocks))

func syntaxOf(blocks []*Block) parser.Schema {
	schema := parser.Schema{}
	for _, block := range blocks {
		syntax := parser.BlockSchema{Blocks: syntaxOf(block.Blocks)}
		if block.Label != NoLabel {
			syntax.Labels = 1
		}
		if block.Label == OptionalLabel {
			syntax.UnlabeledWith = block.Arguments[0].Name
		}
		schema[block.Name] = syntax
	}
	return schema
}
