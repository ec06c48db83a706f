package main

import (
	"fmt"
	"strings"
	"testing"

	"tglint/internal/fetchtest"
	"tglint/internal/testtree"
)

// fetchingApp has a cache of its own, and trusts a server.
func fetchingApp(t *testing.T, server *fetchtest.Server, sets ...testtree.Files) app {
	t.Helper()
	home := t.TempDir()
	return app{
		workDir: testtree.New(t, sets...), env: testtree.Env(map[string]string{"XDG_CACHE_HOME": home}),
		environ: []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "SSL_CERT_FILE=" + server.CertFile, "GIT_SSL_CAINFO=" + server.CertFile, "TG_TF_REGISTRY_TOKEN=hunter1"},
	}
}

func sourced(source string) string { return fmt.Sprintf("terraform {\n  source = %q\n}\n", source) }

// pair is a producer with a source, and a consumer that reads one of its outputs.
func pair(dir, source, output string) testtree.Files {
	return testtree.Files{
		dir + "/vpc/terragrunt.hcl": sourced(source),
		dir + "/app/terragrunt.hcl": "dependency \"vpc\" {\n  config_path = \"../vpc\"\n}\ninputs = { id = dependency.vpc.outputs." + output + " }\n",
		dir + "/app/main.tf":        "variable \"id\" {}\noutput \"got\" {\n  value = var.id\n}\n",
	}
}

func TestFetchThenLint(t *testing.T) {
	server := fetchtest.NewServer(t)
	server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	server.Registry("acme/vpc/aws", "hunter1", map[string]string{"1.0.0": "/m.zip"})
	source := "tfr://" + server.Host + "/acme/vpc/aws?version=1.0.0"
	a := fetchingApp(t, server, pair("prod", source, "idd"))

	testtree.Equal(t, runWith(a, "").status, 0)
	testtree.Equal(t, server.Requests(), "")
	testtree.Equal(t, runWith(a, "fetch"), outcome{stdout: "fetched " + source + " (version 1.0.0)\nFetched 1 source; 0 already in the cache.\n"})
	server.Requests()
	testtree.Contains(t, runWith(a, "").stdout, "error[unknown-output]")
	testtree.Contains(t, runWith(a, "fetch -v").stdout, "cached  "+source+" (version 1.0.0)")
	testtree.Equal(t, server.Requests(), "")
}

func TestFetchGoesOnAfterAFailure(t *testing.T) {
	server := fetchtest.NewServer(t)
	server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	a := fetchingApp(t, server, pair("prod", server.URL+"/m.zip", "idd"), testtree.Files{
		"gone/terragrunt.hcl":   sourced("https://me:hunter2@" + server.Host + "/gone.zip"),
		"bucket/terragrunt.hcl": sourced("gcs::" + server.URL + "/storage/v1/b/m.zip"),
	})
	got := runWith(a, "--fetch --format json")
	testtree.Equal(t, got.status, 2)
	testtree.Equal(t, strings.HasPrefix(got.stdout, "{"), true)
	testtree.Contains(t, got.stdout, `"unknown-output"`)
	testtree.Contains(t, got.stderr, "cannot fetch "+server.URL+"/gone.zip: ", "404", "--source-map", "2 could not be had")
	testtree.Lacks(t, got.stdout+got.stderr, "hunter2")
	testtree.Equal(t, runWith(a, "fetch").status, 2)
	testtree.Equal(t, runWith(a, "graph --fetch").status, 2)
	testtree.Equal(t, runWith(a, "fetch prod").status, 0)
	testtree.Contains(t, runWith(a, "fetch nowhere").stderr, "nowhere: no such file")
}

func TestFetchTakesOnlyWhatIsNeeded(t *testing.T) {
	server := fetchtest.NewServer(t)
	server.File("/", fetchtest.Zip(t, fetchtest.Module("id")))
	a := fetchingApp(t, server, pair("prod", server.URL+"/prod-1.0.zip", "id"), pair("dev", server.URL+"/dev-1.0.zip", "id"), testtree.Files{
		"old/terragrunt.hcl": sourced(server.URL + "/old.zip"), ".tglint.hcl": `exclude = ["old"]`, "strict.hcl": `fetch_hosts = []`,
	})
	testtree.Contains(t, runWith(a, "fetch --config strict.hcl").stderr, "fetch_hosts does not allow 127.0.0.1")
	runWith(a, "fetch prod/app")
	testtree.Equal(t, server.Requests(), "/prod-1.0.zip")
	runWith(a, "fetch")
	testtree.Equal(t, server.Requests(), "/dev-1.0.zip")
}

// remoteStack names units in the catalog at a source. The producer's module takes its output from another, at inner.
func remoteStack(catalog, outer, inner string) (stack, catalogFiles, outerFiles testtree.Files) {
	block := "unit %[1]q {\n  source = %[2]q\n  path   = %[1]q\n}\n"
	unit := func(name string) string {
		return fmt.Sprintf(block, name, strings.Replace(catalog, "UNIT", "units/"+name, 1))
	}
	return testtree.Files{"live/terragrunt.stack.hcl": unit("vpc") + unit("app")}, pair("units", outer, "net.id"),
		testtree.Files{"main.tf": fmt.Sprintf("module \"net\" {\n  source = %q\n}\noutput \"net\" {\n  value = { id = module.net.id }\n}\n", inner)}
}

func TestFetchFollowsAStackToItsModules(t *testing.T) {
	server := fetchtest.NewServer(t)
	stack, catalog, outer := remoteStack(server.URL+"/catalog.zip//UNIT", server.URL+"/outer.zip", server.URL+"/inner.zip")
	server.File("/catalog.zip", fetchtest.Zip(t, catalog))
	server.File("/outer.zip", fetchtest.Zip(t, outer))
	server.File("/inner.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	a := fetchingApp(t, server, stack)
	got := runWith(a, "explain --fetch live/.terragrunt-stack/app")
	testtree.Equal(t, server.Requests(), "/catalog.zip\n/outer.zip\n/inner.zip")
	testtree.Contains(t, got.stdout, "REAL-id")
}

func TestFetchStaysAPathWhereItWasOne(t *testing.T) {
	dir := testtree.New(t, testtree.Files{"a/terragrunt.hcl": ""})
	testtree.Equal(t, run(dir, "fetch").stdout, "No remote sources to fetch.\n")
	testtree.Contains(t, run(dir, "-- fetch").stderr, "fetch: no such file")
	testtree.Lacks(t, run(dir, "--changed fetch").stdout, "to fetch")
	testtree.Write(t, dir, testtree.Files{"fetch/terragrunt.hcl": "inputs = { v = local.nope }"})
	testtree.Contains(t, run(dir, "fetch").stdout, "fetch/terragrunt.hcl:1")
}
