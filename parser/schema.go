package parser

// Schema lists the types of block that may stand in a body. JSON syntax cannot tell a block from an attribute
// without it. A schema may contain itself, for blocks that nest to any depth.
type Schema map[string]BlockSchema

// BlockSchema describes one type of block.
type BlockSchema struct {
	Labels int
	// UnlabeledWith names an attribute that shows that the label was left out, as in {"include": {"path": "x"}}.
	UnlabeledWith string
	Blocks        Schema
}
