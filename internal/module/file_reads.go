package module

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
)

// FileRead is a file outside the unit's working copy that the module reads.
type FileRead struct {
	// Reader is the function or the data source.
	Reader, Path string
	Span         diag.Span
	// Maybe is set behind a condition that cannot be decided.
	Maybe bool
}

var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "filesha1", "filesha256", "filesha512", "templatefile",
}

func isFileFunction(name string) bool { return slices.Contains(fileFunctions, name) }

// mayCallOnFile spares most files a walk over their syntax.
func mayCallOnFile(content []byte) bool {
	return bytes.Contains(content, []byte("file")) &&
		slices.ContainsFunc(fileFunctions, func(name string) bool { return bytes.Contains(content, []byte(name+"(")) })
}

func callsOnFile(node hclsyntax.Node) bool {
	call, isCall := node.(*hclsyntax.FunctionCallExpr)
	return isCall && isFileFunction(call.Name)
}

func (in *instance) addFileReads(ev *eval.Evaluator, f *file) {
	for _, block := range f.localFiles {
		for _, r := range in.created(ev, addressOf(block)) {
			if a := block.Attribute("filename"); a != nil {
				in.addFileRead(attributeIn(ev, r.atRunTime(), a), FileRead{Reader: addressOf(block), Span: f.span(a.Range)})
			}
		}
	}
	for _, a := range f.fileCalls {
		for _, r := range in.evaluators(ev, a) {
			scope := r.atRunTime()
			scope.onFile = func(call eval.Call) {
				if ev.Reach < eval.Discarded {
					in.addFileRead(call.Args[0], FileRead{Reader: call.Name + "()", Span: f.span(call.NameSpan), Maybe: ev.Reach != eval.Live})
				}
			}
			evaluateIn(ev, scope, a.Expr)
		}
	}
}

// evaluators returns the scopes in which an argument is surely evaluated.
func (in *instance) evaluators(ev *eval.Evaluator, a argument) []repetition {
	if d, _ := in.declaration(a.owner); d.repeat == a.Attribute {
		return []repetition{{instance: in}}
	}
	return in.created(ev, a.owner)
}

// addFileRead keeps one read of each file, a sure one if there is any.
func (in *instance) addFileRead(path eval.Value, read FileRead) {
	var isResolved bool
	if read.Path, isResolved = in.unit.resolve(path); !isResolved {
		return
	}
	reads := in.result.FileReads
	if i := slices.IndexFunc(reads, func(other FileRead) bool { return other.Path == read.Path }); i < 0 && len(reads) < maxInstances {
		in.result.FileReads = append(in.result.FileReads, read)
	} else if i >= 0 && reads[i].Maybe && !read.Maybe {
		reads[i] = read
	}
}
