//go:build bench && linux

package bench

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// cost is what one process, with its children, used.
type cost struct {
	cpu, wall, megabytes float64
	out                  string
}

func measure(b *testing.B, cmd *exec.Cmd) cost {
	b.Helper()
	start := time.Now()
	out, err := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		b.Fatalf("%v: %v", cmd, err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return cost{(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), time.Since(start).Seconds(), float64(usage.Maxrss) / 1024, string(out)}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare runs two things in turn, and reports the medians for the first, and of its CPU time over the second's.
func compare(b *testing.B, pairs int, first, second func() cost) {
	b.Helper()
	series := map[string][]float64{}
	for range pairs {
		one, other := first(), second()
		for unit, value := range map[string]float64{"cpu-s": one.cpu, "other-cpu-s": other.cpu, "ratio": one.cpu / other.cpu, "wall/cpu": one.wall / one.cpu, "peak-MB": one.megabytes} {
			series[unit] = append(series[unit], value)
		}
	}
	for unit, values := range series {
		b.ReportMetric(median(values), unit)
	}
	b.ReportMetric(0, "ns/op")
}

// monorepo generates a tree, and returns it with the places of its planted bugs.
func monorepo(b *testing.B, units, bugs int) (dir, planted string) {
	b.Helper()
	dir = filepath.Join(b.TempDir(), "repo")
	planted = realtools.Run(b, ".", testtree.Project("tools", "gen-monorepo"), dir, "--units", strconv.Itoa(units), "--plant", strconv.Itoa(bugs))
	realtools.Run(b, dir, "git", "init", "-q")
	return dir, planted
}

func commit(b *testing.B, dir string) {
	b.Helper()
	realtools.Run(b, dir, "git", "add", "--all")
	realtools.Run(b, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "base")
}

// places cuts short findings down to FILE:LINE.
func places(out string) string {
	var text strings.Builder
	for line := range strings.Lines(out) {
		text.WriteString(strings.Join(strings.SplitN(line, ":", 3)[:2], ":") + "\n")
	}
	return text.String()
}
