//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

func ownCPU(b *testing.B) float64 {
	b.Helper()
	var usage syscall.Rusage
	testtree.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkEditorModule edits the main.tf of each folder in TGLINT_MODULES, in the tree that TGLINT_TREE names.
// It takes the CPU from an edit to the open file's findings, and to those of all files. Every other edit makes a mistake.
func BenchmarkEditorModule(b *testing.B) {
	dir, modules := ownTree(b), strings.Fields(os.Getenv("TGLINT_MODULES"))
	if len(modules) == 0 {
		b.Skip("TGLINT_MODULES is not set")
	}
	plain := build(b).linting(b, dir, ".", new(""))
	plainCPU := median([]float64{plain().cpu, plain().cpu, plain().cpu})
	for _, module := range modules {
		b.Run(filepath.Base(module), func(b *testing.B) {
			path := filepath.Join(module, "main.tf")
			client, text := lsptest.Connect(b, dir, nil), testtree.Read(b, dir, path)
			client.InitializeFolders(".")
			client.Edit(path, text)
			client.FinishRound()
			clean := len(client.Diagnostics[path])
			var openFile, allFiles []float64
			for i := range 11 {
				edited := fmt.Sprintf("locals {\n  typed = %s%d\n}\n%s", []string{"var.typo", ""}[i%2], i, text)
				start := ownCPU(b)
				client.Edit(path, edited)
				openFile = append(openFile, ownCPU(b)-start)
				testtree.Equal(b, len(client.Diagnostics[path]), clean+1-i%2)
				client.FinishRound()
				allFiles = append(allFiles, ownCPU(b)-start)
				testtree.Equal(b, len(client.Diagnostics[path]), clean+1-i%2)
			}
			b.ReportMetric(plainCPU, "plain-cpu-s")
			b.ReportMetric(median(openFile)/plainCPU, "open-file-ratio")
			b.ReportMetric(median(allFiles)/plainCPU, "all-files-ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}
