package tfconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/source"
	"tglint/parser"
)

// File is one file of code in the working copy.
type File struct {
	Name string
	// Path is where the file is read from. It is "" for a generated one, whose spans carry its Name.
	Path string
	// GeneratedBy is the generate block or the hook that writes the file, or zero.
	GeneratedBy diag.Span
	// Blocks is empty if the file has a SyntaxError, or was left Unread.
	Blocks      []*parser.Block
	SyntaxError *parser.Error
	Unread      error
	// HidesNames is set if unknown text in a generated file may declare anything.
	HidesNames bool
	// HidesSetUp is set if unknown text stands between the blocks of a generated provider or backend file.
	HidesSetUp bool
	// IsTentative is set if it is not sure that Terraform loads this file, rather than another of the same stem.
	IsTentative bool
	// setUp holds the terraform and provider blocks, to which no expression refers.
	setUp []*parser.Block
	// mayDecodeJSON spares most files a walk over their syntax.
	mayDecodeJSON bool
	// serial tells apart the files that units share. It is 0 for the others.
	serial uint64

	// text and flags are those of a generated file, as it was parsed.
	text  string
	flags eval.Flags
	// config is Generated.Config.
	config string
	// mayBeAbsent is set if it is not sure that a generated file is written.
	mayBeAbsent bool
	// lostProvider and lostNames are set if unknown text kept a provider block, or one of another type, from being read.
	lostProvider, lostNames bool
	// hasConflictMarkers and mayBeLiteralJSON explain a SyntaxError.
	hasConflictMarkers, mayBeLiteralJSON bool
	// assignments are those of a variable file.
	assignments []*parser.Attribute

	listAddresses sync.Once
	addresses     []string
}

var serials atomic.Uint64

func (f *File) share() { f.serial = serials.Add(1) }

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// splitName returns a file's stem and extension, if Terraform or OpenTofu would load it.
func splitName(name string) (stem, extension string, isCode bool) {
	for _, extension := range extensions {
		if stem, ok := strings.CutSuffix(name, extension); ok {
			return stem, extension, !strings.HasPrefix(name, ".")
		}
	}
	return "", "", false
}

// IsCode reports whether Terraform or OpenTofu would load a file of this name.
func IsCode(name string) bool {
	_, _, isCode := splitName(name)
	return isCode
}

// IsVarFile reports whether Terraform loads variables from a file of this name unasked.
func IsVarFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// IsOverride reports whether the file's blocks are merged into those of the others.
func (f *File) IsOverride() bool {
	stem, _, _ := splitName(f.Name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// IsWhole reports whether all names that the file declares are known.
func (f *File) IsWhole() bool { return f.SyntaxError == nil && f.Unread == nil && !f.HidesNames }

// Has reports whether the file has a block of some types.
func (f *File) Has(types ...string) bool {
	return slices.ContainsFunc(f.Blocks, func(b *parser.Block) bool { return slices.Contains(types, b.Type) })
}

// HasBackend reports whether the file has a backend or cloud block.
func (f *File) HasBackend() bool { return backendIn(f.setUp) != nil }

// DeclaresNames is false for a file that has only terraform and provider blocks.
func (f *File) DeclaresNames() bool { return len(f.Blocks) > len(f.setUp) }

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)

func parseFile(name, path string, content []byte) *File {
	f := &File{Name: name, Path: path}
	root, err := Syntax.Parse(path, content)
	switch {
	case err != nil && err.Limit:
		f.Unread = err
		return f
	case err != nil:
		f.SyntaxError = err
		f.hasConflictMarkers = conflictMarker.Match(content)
		f.mayBeLiteralJSON = json.Valid(content) && filepath.Ext(name) == ".json"
		return f
	case len(root.Attributes) > 0:
		f.SyntaxError = &parser.Error{Range: root.Attributes[0].NameRange, Summary: "an argument stands outside any block"}
	}
	f.Blocks, f.mayDecodeJSON = root.Blocks, bytes.Contains(content, []byte("jsondecode"))
	for _, block := range f.Blocks {
		if block.Type == "terraform" || block.Type == "provider" {
			f.setUp = append(f.setUp, block)
		}
	}
	return f
}

// WhyUnread words the error of a read, or that of a parser's limit.
func WhyUnread(err error) (reason diag.Reason, detail string) {
	if excess, ok := errors.AsType[*parser.Error](err); ok {
		return diag.LargeValue, "is not read: " + excess.Summary
	}
	if errors.Is(err, source.ErrTooLarge) {
		return diag.LargeValue, "is not read: " + err.Error()
	}
	return diag.UnreadableModule, "is not read: " + err.Error()
}
