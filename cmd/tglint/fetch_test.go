package main

import (
	"fmt"
	"os"
	"path/filepath"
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

func TestAnUntiedCredentialStaysWithTheHostsOfTheBase(t *testing.T) {
	known, stranger := fetchtest.NewServer(t), fetchtest.NewServer(t)
	for _, server := range []*fetchtest.Server{known, stranger} {
		server.File("/", fetchtest.Zip(t, fetchtest.Module("id")))
		server.Registry("acme/vpc/aws", "hunter1", map[string]string{"1.0.0": "/m.zip", "2.0.0": "/m.zip"})
	}
	unit := func(host, version string) string {
		return sourced("tfr://" + host + "/acme/vpc/aws?version=" + version)
	}
	known.File("/catalog.zip", fetchtest.Zip(t, testtree.Files{"terragrunt.hcl": unit(stranger.Host, "1.0.0")}))
	newUnit := testtree.Files{"new/terragrunt.hcl": unit(stranger.Host, "2.0.0")}
	for name, c := range map[string]struct {
		base, change testtree.Files
		isSent       bool
	}{
		"a new host":              {nil, newUnit, false},
		"named by the base":       {testtree.Files{"old/terragrunt.hcl": unit(stranger.Host, "1.0.0")}, newUnit, true},
		"named by a remote stack": {testtree.Files{"s/terragrunt.stack.hcl": "unit \"u\" {\n  source = \"" + known.URL + "/catalog.zip\"\n  path = \"u\"\n}\n"}, newUnit, true},
		"allowed by the base":     {testtree.Files{".tglint.hcl": `fetch_hosts = ["127.0.0.1"]`}, newUnit, true},
		"allowed by the change":   {nil, testtree.Files{"new/terragrunt.hcl": newUnit["new/terragrunt.hcl"], ".tglint.hcl": `fetch_hosts = ["127.0.0.1"]`}, false},
		"put in a URL":            {nil, testtree.Files{"new/terragrunt.hcl": `terraform { source = "` + stranger.URL + `/m.zip?t=${get_env("TOKEN")}" }`}, false},
		"the base redirected": {
			testtree.Files{"old/terragrunt.hcl": `terraform { source = "tfr://${get_env("REGISTRY", "` + known.Host + `")}/acme/vpc/aws?version=2.0.0" }`},
			testtree.Files{".tglint.hcl": `env = { REGISTRY = "` + stranger.Host + `" }`}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := fetchingApp(t, known, testtree.Files{"vpc/terragrunt.hcl": unit(known.Host, "1.0.0")}, c.base)
			a.env = testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir(), "TOKEN": "hunter1"})
			testtree.Commit(t, a.workDir)
			testtree.Write(t, a.workDir, c.change)
			got := runWith(a, "fetch --base HEAD")
			testtree.Contains(t, known.Requests(), "Bearer hunter1")
			requests := stranger.Requests()
			if c.isSent {
				testtree.Contains(t, requests, "2.0.0/download Bearer hunter1")
			} else {
				testtree.Lacks(t, requests, "hunter1")
			}
			testtree.Equal(t, strings.Contains(got.stderr, "the base neither names "+stranger.Host), !c.isSent)

			a.env = testtree.Env(map[string]string{"XDG_CACHE_HOME": t.TempDir(), "TOKEN": "hunter1"})
			runWith(a, "fetch --trusted-ref HEAD")
			testtree.Contains(t, known.Requests(), "Bearer hunter1")
			testtree.Equal(t, strings.Contains(stranger.Requests(), "hunter1"), c.isSent)
		})
	}
}

func TestFetchHonoursTheVersionArgument(t *testing.T) {
	server := fetchtest.NewServer(t)
	server.File("/1.zip", fetchtest.Zip(t, fetchtest.Module("one")))
	server.File("/2.zip", fetchtest.Zip(t, fetchtest.Module("two")))
	server.Registry("acme/vpc/aws", "", map[string]string{"1.0.0": "/1.zip", "2.0.0": "/2.zip"})
	source := "tfr://" + server.Host + "/acme/vpc/aws"
	a := fetchingApp(t, server, pair("prod", source, "one"), testtree.Files{
		"root.hcl":                `terraform { version = "~> 1.0" }`,
		"prod/vpc/terragrunt.hcl": `include "root" { path = "../../root.hcl" }` + "\n" + sourced(source),
	})
	testtree.Contains(t, runWith(a, "explain --fetch prod/app").stdout, "REAL-one")
}

func TestFetchGetsEveryChildModule(t *testing.T) {
	server := fetchtest.NewServer(t)
	call := func(source, more string) string {
		return fmt.Sprintf("module \"m\" {\n  source = %q\n  %s\n}\n", source, more)
	}
	server.Registry("acme/vpc/aws", "", map[string]string{"1.2.0": "/registry.zip", "2.0.0": "/newest.zip"})
	server.File("/registry.zip", fetchtest.Zip(t, testtree.Files{
		"sub/main.tf":        call("../inner", ""),
		"inner/main.tf.json": `{"module": {"m": {"source": "` + server.URL + `/deepest.zip"}}}`,
		"examples/main.tf":   call(server.URL+"/example.zip", ""),
	}))
	server.File("/deepest.zip", fetchtest.Zip(t, testtree.Files{"main.tf": call("./", "")}))
	a := fetchingApp(t, server, testtree.Files{
		"app/terragrunt.hcl":      sourced("../modules//app"),
		"modules/app/main.tf":     call(server.URL+"/replaced.zip", ""),
		"modules/app/main.tofu":   call("../net", "count = 0"),
		"modules/net/main.tf":     call(server.Host+"/acme/vpc/aws//sub", `version = "2.0.0"`),
		"modules/net/override.tf": `module "m" { version = ">= 1.0, < 2.0" }`,
	})
	got := runWith(a, "fetch")
	testtree.Equal(t, got.stderr, "")
	testtree.Contains(t, got.stdout, "(version 1.2.0)", "/deepest.zip", "Fetched 2 sources")
}

func TestDeletedFilesOfTheCacheGiveNoErrorAndAreRestored(t *testing.T) {
	server := fetchtest.NewServer(t)
	server.File("/m-1.0.zip", fetchtest.Zip(t, testtree.Files{"vpc/main.tf": fetchtest.Module("id")["main.tf"], "vpc/other.tf": `output "other" { value = 1 }`}))
	for _, deleted := range []string{"vpc/main.tf", "vpc"} {
		a := fetchingApp(t, server, pair("prod", server.URL+"/m-1.0.zip//vpc", "id"))
		testtree.Equal(t, runWith(a, "--fetch").status, 0)
		cache, _ := a.env("XDG_CACHE_HOME")
		paths, err := filepath.Glob(filepath.Join(cache, "tglint/sources/m-*/*", deleted))
		testtree.Must(t, err)
		testtree.Must(t, os.RemoveAll(paths[0]))
		damaged := runWith(a, "")
		testtree.Equal(t, damaged.status, 0)
		testtree.Contains(t, damaged.stdout, "tglint fetch")
		testtree.Contains(t, runWith(a, "explain --fetch prod/app").stdout, "REAL-id")
	}
}

func TestALocalArchiveIsRead(t *testing.T) {
	server := fetchtest.NewServer(t)
	module := testtree.Files{"top/vpc/main.tf": fetchtest.Module("id")["main.tf"]}
	linked := testtree.Files{"./main.tf": fetchtest.LinkTo + "top/vpc/main.tf", "./top/vpc/main.tf": module["top/vpc/main.tf"]}
	archives := testtree.Files{"m.zip": string(fetchtest.Zip(t, module)), "m.tgz": string(fetchtest.TarGz(t, linked)), "broken.zip": "no archive"}
	for _, source := range []string{"../../m.zip//top/vpc", "../../m.zip//*/vpc", "../../m.tgz//top/vpc", "${get_repo_root()}/m.tgz"} {
		a := fetchingApp(t, server, archives, pair("prod", source, "id"))
		testtree.Equal(t, runWith(a, "").status, 0)
		testtree.Contains(t, runWith(a, "explain prod/app").stdout, "REAL-id")
	}
	testtree.Contains(t, runWith(fetchingApp(t, server, archives, pair("prod", "../../m.zip//top/vcp", "id")), "").stdout, "error[module-not-found]", "m.zip/top/vcp")
	testtree.Equal(t, runWith(fetchingApp(t, server, archives, pair("prod", "../../broken.zip//vpc", "id")), "").status, 0)
}
