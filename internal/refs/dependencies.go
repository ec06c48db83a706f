package refs

import (
	"slices"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// dependencies are the blocks that a file sees, by label.
type dependencies struct {
	file *configFile
	// onlyOwn leaves out those of the config's other files.
	onlyOwn bool
}

type blockIn struct {
	file  *configFile
	block *parser.Block
}

// labels is the scope of the file's dependency blocks, which merge with the others of its config.
func (f *configFile) labels() scope {
	if f.Strategy == "no_merge" {
		return scope{kind: Label, path: f.Path}
	}
	return scope{kind: Label, path: f.config.Own.Path, offset: f.config.placement()}
}

// placement tells apart the units that a stack makes from one config, by the autoinclude that each gets.
func (c *configuration) placement() int {
	if i := slices.IndexFunc(c.files, func(f *configFile) bool { return f.Stack != nil }); i >= 0 {
		return c.files[i].Body.Range.Start.Byte
	}
	return 0
}

// blocks lists those of a label, or all for "", the lowest first.
func (d dependencies) blocks(label string) (found []blockIn) {
	for _, f := range d.file.config.files {
		if f != d.file && (d.onlyOwn || f.Strategy == "no_merge") {
			continue
		}
		for _, block := range blocksIn(f.Body, "dependency") {
			if label == "" || block.Label() == label {
				found = append(found, blockIn{f, block})
			}
		}
	}
	return found
}

func (d dependencies) member(w *walker, label string, at diag.Span) value {
	c, blocks := d.file.config, d.blocks(label)
	if len(blocks) == 0 && c.reader != nil && c.LendsDependencies() {
		return dependencies{file: c.reader.own}.member(w, label, at)
	}
	w.name(symbol{d.file.labels(), label}, at)
	if len(blocks) == 0 {
		if slices.ContainsFunc(c.files, func(f *configFile) bool { return f.Body == nil }) && !w.isUndeployed {
			return value{&record{map[string]value{"outputs": {unknownProducer}}}}
		}
		return nil
	}
	top := blocks[len(blocks)-1]
	w.name(symbol{top.file.labels(), label}, at)
	return value{dependency(top)}
}

func (d dependencies) members(w *walker, at diag.Span, how string) (all value) {
	w.obstruct(symbol{d.file.labels(), ""}, at, "the dependencies "+how)
	for _, each := range d.blocks("") {
		all = append(all, dependency(each))
	}
	return all
}

// dependency is one block, as a value.
type dependency blockIn

func (d dependency) member(w *walker, name string, at diag.Span) value {
	switch {
	case name == "outputs":
		return union(w.producerOf(d.file, d.block), w.recorder.dependencyOutputs(d, w.expression))
	case name == "mock_outputs":
		return w.producerOf(d.file, d.block)
	case d.block.Block("expansion") != nil:
		return value{d}
	case name == "name":
		w.obstruct(symbol{d.file.labels(), d.block.Label()}, at, "its label is read as a value")
	}
	return value{unknown}
}

func (d dependency) members(w *walker, _ diag.Span, _ string) value {
	if d.block.Block("expansion") != nil {
		return union(value{d}, w.producerOf(d.file, d.block))
	}
	return w.producerOf(d.file, d.block)
}

// producerOf returns the outputs that a block stands for, once it is merged.
func (w *walker) producerOf(f *configFile, block *parser.Block) value {
	producers, isStarted := f.config.producers[block]
	if isStarted {
		return producers
	}
	f.config.producers[block] = nil
	if holder, a := pathOf(f, block); a != nil {
		for _, path := range alternatives(w.attribute(holder, a), holder, a.Expr) {
			text, isKnown := path.AsString()
			switch {
			case isKnown:
				producers = union(producers, w.producerIn(source.Join(f.config.Dir(), text), path))
			case !path.Provenance().Has(eval.Failed) && !w.isUndeployed:
				producers = union(producers, value{unknownProducer})
			}
		}
		if !w.isUndeployed {
			producers = union(producers, w.otherProducers(holder, a))
		}
	}
	f.config.producers[block] = producers
	return producers
}

// producerIn takes a path that leads nowhere here, but may in another environment, for an unknown producer.
func (w *walker) producerIn(path string, written eval.Value) value {
	found := w.producerAt(path)
	switch {
	case w.absent[w.loader.UnitDir(path)] == nil:
		return found
	case w.isUndeployed:
		return nil
	case written.Provenance().Has(eval.Varies):
		return value{unknownProducer}
	}
	return found
}

// pathOf returns the config_path that counts for a block: its own, unless it has none or a deep merge replaces it.
func pathOf(f *configFile, block *parser.Block) (*configFile, *parser.Attribute) {
	if a := block.Attribute("config_path"); a != nil && f.Strategy != "deep" {
		return f, a
	}
	for _, other := range slices.Backward(dependencies{file: f}.blocks(block.Label())) {
		if a := other.block.Attribute("config_path"); a != nil {
			return other.file, a
		}
	}
	return nil, nil
}
