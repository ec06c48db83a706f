package tgconfig

import (
	"path/filepath"

	"tglint/internal/source"
	"tglint/internal/terragrunt"
)

var enginePinFiles = newPinFiles(terragrunt.EnginePinFiles)

// pinnedEngine returns the engine that runs the unit if neither the config nor the environment names one.
func (r *run) pinnedEngine() terragrunt.Engine {
	return r.enginePinsIn(r.Unit.Dir).Engine(r.Unit.Version)
}

// enginePinsIn reads the pins in and above a directory. A manager looks for each tool on its own, so all of them count.
func (r *run) enginePinsIn(dir string) (pins terragrunt.EnginePins) {
	for _, name := range enginePinFiles.in(r.fs, dir) {
		if content, err := r.fs.Read(filepath.Join(dir, name)); err == nil {
			pins = pins.Union(terragrunt.EnginesFromPin(name, content))
		}
	}
	parent, hasParent := source.Parent(dir)
	if !hasParent || dir == r.fs.Root().Dir {
		return pins
	}
	return pins.Union(r.loader.enginePins.Get(r.fs, parent, func() terragrunt.EnginePins { return r.enginePinsIn(parent) }))
}
