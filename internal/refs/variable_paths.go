package refs

import (
	"maps"
	"path/filepath"
	"slices"

	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/terragrunt"
	"tglint/internal/tfconfig"
	"tglint/parser"
)

// A config_path, a source or an include may lead elsewhere in a run with other variables or feature flags.

// otherPaths lists what a path may be in other runs. It is empty for a path that is the same in all.
func (w *walker) otherPaths(f *configFile, a *parser.Attribute) []string {
	if a == nil || !f.evaluate(a.Expr).Provenance().Has(variesByRun) {
		return nil
	}
	return w.possibleTexts(w.attribute(f, a))
}

// otherProducers returns the outputs of each unit and stack that a config_path may lead to.
func (w *walker) otherProducers(f *configFile, configPath *parser.Attribute) (producers value) {
	for _, written := range w.otherPaths(f, configPath) {
		if name := filepath.Base(written); isUnitFile(name) || name == terragrunt.StackFile {
			written = written[:len(written)-len(name)]
		}
		producers = union(producers, w.producersMatching(patternOf(f.config.Dir(), written)))
	}
	return producers
}

func (b *builder) producersMatching(pattern pathPattern) value {
	if pattern == anyPath {
		return value{unknownProducer}
	}
	producers, isCached := b.matches[pattern]
	if isCached {
		return producers
	}
	dirs := slices.Concat(slices.Sorted(maps.Keys(b.units)), slices.Sorted(maps.Keys(b.loader.Stacks().Files)))
	for _, dir := range pattern.matching(dirs) {
		if u := b.units[dir]; u == nil || !u.isUndeployed() {
			producers = append(producers, b.producerAt(dir)...)
		}
	}
	b.matches[pattern] = producers
	return producers
}

// findOtherSources notes the other local modules that a unit's source may name.
func (b *builder) findOtherSources(u *unit) {
	if u.outline == nil || u.isUndeployed() {
		return
	}
	w := b.newWalker()
	for _, f := range newConfiguration(u.outline, nil).files {
		for _, block := range blocksIn(f.Body, "terraform") {
			for _, written := range w.otherPaths(f, block.Attribute("source")) {
				if partial.StartsUnknown(written) || !modsource.Parse(written).IsRemote() {
					u.outputs.otherSources = append(u.outputs.otherSources, b.modulesMatching(patternOf(u.Unit.Dir, written))...)
				}
			}
		}
	}
	for _, c := range u.outputs.otherSources {
		b.isRoot[c.scope] = true
	}
}

func (b *builder) modulesMatching(pattern pathPattern) (modules []*code) {
	for _, dir := range pattern.matching(b.moduleDirs()) {
		modules = append(modules, b.codeIn(dir))
	}
	return modules
}

func (b *builder) listModuleDirs() (dirs []string) {
	for _, path := range b.treeFiles() {
		if tfconfig.IsCode(filepath.Base(path)) {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// followOtherIncludes follows the unit once more for each other file that an include's path may name.
func (b *builder) followOtherIncludes(u *unit) {
	w, c := b.newWalker(), newConfiguration(u.outline, nil)
	for i, included := range c.files {
		if included.Include == nil || included.Includer != c.Own {
			continue
		}
		for _, written := range w.otherPaths(c.own, included.Include.Attribute("path")) {
			for _, path := range patternOf(c.Dir(), written).matching(b.treeFiles()) {
				if path == included.Path || !isIncludable(path) || b.parse(path) == nil {
					continue
				}
				outline := *u.outline
				other := c.Own.Read(path, included.Include.Header).Own
				other.Include, other.Includer, other.Strategy = included.Include, included.Includer, included.Strategy
				outline.Files = slices.Clone(outline.Files)
				outline.Files[i] = other
				b.followConfig(&outline, false)
			}
		}
	}
}

func isIncludable(path string) bool {
	return isConfig(path) && !isUnitFile(path) && filepath.Base(path) != terragrunt.StackFile
}
