//go:build bench && linux

package bench

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// BenchmarkEditor times each edit from its message to its diagnostics. Every other edit makes a mistake.
func BenchmarkEditor(b *testing.B) {
	const path, edits = "live/account-002/us-east-1/dev/cluster-1/terragrunt.hcl", 1000
	dir, planted := monorepo(b, 2000, 20)
	full := build(b).linting(b, dir, ".", &planted)
	fullRun := median([]float64{full().wall, full().wall, full().wall})

	client, text := lsptest.Start(b, dir), testtree.Read(b, dir, path)
	client.Edit(path, text)
	clean := len(client.Diagnostics[path])
	var times []float64
	for i := range edits {
		if i == 10 {
			b.ReportMetric(liveMegabytes(), "MB-after-10")
		}
		edited := strings.Replace(text, "lower(local.name)", fmt.Sprintf("%s(%d)", []string{"local.typo + abs", "abs"}[i%2], i), 1)
		start := time.Now()
		client.Edit(path, edited)
		times = append(times, time.Since(start).Seconds())
		testtree.Equal(b, len(client.Diagnostics[path]), clean+1-i%2)
	}
	b.ReportMetric(liveMegabytes(), "MB-after-1000")
	b.ReportMetric(1000*median(times), "edit-ms")
	b.ReportMetric(100*median(times)/fullRun, "%-of-full-run")
	b.ReportMetric(0, "ns/op")
}
