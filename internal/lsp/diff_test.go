package lsp_test

import (
	"fmt"
	"testing"

	"tglint/internal/lsptest"
	"tglint/internal/testtree"
)

func TestDiffIsAgainstTheDefaultBranch(t *testing.T) {
	dir := testtree.New(t, sizedUnits)
	c := lsptest.Start(t, dir)
	diff := func(base string) string {
		return c.Request("tglint/diff", fmt.Sprintf(`{"uri": %q, "base": %q}`, c.URI("."), base))
	}
	testtree.Contains(t, diff(""), "-32803", "the default branch is not known")
	first := testtree.Commit(t, dir)
	testtree.Write(t, dir, testtree.Files{"b/terragrunt.hcl": sized("{ size = 61 }")})
	testtree.Commit(t, dir)
	c.Edit("c/terragrunt.hcl", sized("{ size = 72 }"))
	testtree.Contains(t, diff(""), `"base":"main"`, "72")
	testtree.Lacks(t, diff(""), "61", "--verbose")

	testtree.Write(t, dir, testtree.Files{
		".git/config":                    "[remote \"origin\"]\n\turl = https://example.com/live.git\n",
		".git/refs/remotes/origin/HEAD":  "ref: refs/remotes/origin/trunk\n",
		".git/refs/remotes/origin/trunk": first + "\n",
	})
	testtree.Contains(t, diff(""), `"base":"origin/HEAD"`, "61", "72")
	testtree.Contains(t, diff("nowhere"), "-32803", "nowhere")
}
