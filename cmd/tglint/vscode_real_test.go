//go:build real

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tglint/internal/fetchtest"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

// TestRealVSCode builds a release, and has editors/vscode/test/drive use it in VS Code, with no network but loopback.
func TestRealVSCode(t *testing.T) {
	const releaseVariable = "TGLINT_TEST_RELEASE"
	t.Setenv("PATH", realtools.Bin(t, "vscode")+string(os.PathListSeparator)+os.Getenv("PATH"))
	// npm needs the network, so the release is built before the test starts again without one.
	if os.Getenv(releaseVariable) == "" {
		dist := t.TempDir()
		t.Setenv("DIST", dist)
		t.Setenv(releaseVariable, dist)
		realtools.Run(t, testtree.Project(), "tools/release", "1.2.3", "linux/"+runtime.GOARCH, "vscode")
		testtree.Contains(t, realtools.Run(t, dist, "sha256sum", "-c", "checksums.txt"), "tglint_1.2.3_vscode.vsix: OK")
		realtools.Run(t, dist, "tar", "-xzf", "tglint_1.2.3_linux_"+runtime.GOARCH+".tar.gz", "tglint")
	}
	realtools.InPrivateNetwork(t, func() {
		server, tree := fetchtest.NewServer(t), filepath.Join(t.TempDir(), "infra-live")
		server.File("/vpc.zip", fetchtest.Zip(t, fetchtest.Module("id")))
		testtree.Write(t, tree, testtree.Case(t, "dns-child-zones"))
		testtree.Write(t, tree, pair("prod", server.URL+"/vpc.zip", "id"))
		realtools.Run(t, tree, "git", "init", "-q")
		testtree.Commit(t, tree)
		t.Setenv("SSL_CERT_FILE", server.CertFile)
		t.Setenv("TGLINT_TEST_TREE", tree)

		// Whatever becomes of the script, its processes end with their namespace.
		realtools.Run(t, testtree.Project("editors", "vscode"), "timeout", "-s", "KILL", "1200", "unshare", "-pf", "--mount-proc", "--kill-child", "node", "test/drive/session.ts")

		fixed := testtree.Case(t, "dns-child-zones-fixed")
		for _, name := range []string{"prod/dns-child/terragrunt.hcl", "modules/parent-zones/main.tf"} {
			testtree.Equal(t, testtree.Read(t, tree, name), strings.ReplaceAll(fixed[name], "zone_ids", "hosted_zones"))
		}
		testtree.Contains(t, server.Requests(), "/vpc.zip")
	})
}
