package main

import (
	"os"
	"testing"

	"tglint/internal/testtree"
)

func TestNoCacheKeepsNothing(t *testing.T) {
	dir, cache := fixture(t, "dns-child-zones"), t.TempDir()
	a := app{workDir: dir, env: testtree.Env(map[string]string{"XDG_CACHE_HOME": cache})}
	without := runWith(a, "--no-cache prod/dns-child")
	entries, _ := os.ReadDir(cache)
	testtree.Equal(t, len(entries), 0)

	testtree.Equal(t, runWith(a, "prod/dns-child"), without)
	entries, _ = os.ReadDir(cache)
	testtree.Equal(t, len(entries), 1)
	testtree.Equal(t, runWith(a, "prod/dns-child"), without)
}
