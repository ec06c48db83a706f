//go:build real

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tglint/internal/fetchtest"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

const releaseBinary = "#!/bin/sh\necho tglint from the archive\n"

// spoiledReleases maps each folder of releaseServer that must not install to a part of the reason.
var spoiledReleases = map[string]string{
	"/corrupt":      "checksum",
	"/unlisted":     "checksum",
	"/no-checksums": "checksums.txt",
	"/no-archive":   "cannot be downloaded",
}

// releaseServer serves release 1.2.3 whole in the folders of owner/tglint, and spoiled in each of spoiledReleases.
func releaseServer(t *testing.T) *fetchtest.Server {
	t.Helper()
	server, stage := fetchtest.NewServer(t), testtree.New(t, testtree.Files{"tglint": releaseBinary})
	t.Setenv("CURL_CA_BUNDLE", server.CertFile)
	testtree.Must(t, os.Chmod(filepath.Join(stage, "tglint"), 0o755))
	realtools.Run(t, stage, "tar", "-czf", "archive", "tglint")
	tarball := []byte(testtree.Read(t, stage, "archive"))
	archives := map[string][]byte{
		"tglint_1.2.3_linux_amd64.tar.gz":  tarball,
		"tglint_1.2.3_linux_arm64.tar.gz":  tarball,
		"tglint_1.2.3_darwin_arm64.tar.gz": tarball,
		"tglint_1.2.3_windows_amd64.zip":   fetchtest.Zip(t, testtree.Files{"tglint.exe": releaseBinary}),
	}
	var checksums string
	for name, content := range archives {
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name)
	}
	publish := func(folder, checksums string, archives map[string][]byte) {
		if checksums != "" {
			server.File(folder+"/checksums.txt", []byte(checksums))
		}
		for name, content := range archives {
			server.File(folder+"/"+name, content)
		}
	}
	publish("/owner/tglint/releases/download/v1.2.3", checksums, archives)
	publish("/owner/tglint/releases/download/1.2.3", checksums, archives)
	publish("/built-on-windows", strings.NewReplacer("  ", " *", "\n", "\r\n").Replace(checksums), archives)
	// This one unpacks well, so only its checksum can stop it.
	publish("/corrupt", checksums, map[string][]byte{"tglint_1.2.3_linux_" + runtime.GOARCH + ".tar.gz": fetchtest.TarGz(t, testtree.Files{"tglint": "other"})})
	publish("/unlisted", strings.ReplaceAll(checksums, "\n", ".sig\n"), archives)
	publish("/no-checksums", "", archives)
	publish("/no-archive", checksums, nil)
	return server
}

type actionStep struct{ ID, If, Uses, Run string }

func actionSteps(t *testing.T) []actionStep {
	t.Helper()
	var action struct{ Runs struct{ Steps []actionStep } }
	testtree.Must(t, yaml.Unmarshal([]byte(testtree.Read(t, testtree.Project("action.yml"))), &action))
	return action.Runs.Steps
}

// download is what the action's first step left behind.
type download struct {
	log, outputs, binary string
	failed               bool
}

func runDownload(t *testing.T, server *fetchtest.Server, variables ...string) download {
	t.Helper()
	temp := testtree.New(t, testtree.Files{"outputs": ""})
	cmd := realtools.Command(t, temp, "bash", "-eo", "pipefail", "-c", actionSteps(t)[0].Run)
	cmd.Env = append(cmd.Env, "RUNNER_TEMP="+temp, "RUNNER_OS=Linux", "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH],
		"GITHUB_OUTPUT="+filepath.Join(temp, "outputs"), "GITHUB_ACTION_PATH="+testtree.Project(), "GITHUB_SERVER_URL="+server.URL,
		"TGLINT_RELEASE=auto", "TGLINT_RELEASE_URL=", "TGLINT_ACTION_REF=main", "TGLINT_ACTION_REPOSITORY=owner/tglint")
	cmd.Env = append(cmd.Env, variables...)
	log, err := cmd.CombinedOutput()
	files := testtree.Load(t, temp)
	return download{log: string(log), outputs: files["outputs"], binary: files["tglint"] + files["tglint.exe"], failed: err != nil}
}

func TestRealActionDownloadsARelease(t *testing.T) {
	server := releaseServer(t)
	for variables, path := range map[string]string{
		"TGLINT_RELEASE=1.2.3":                                                         "/v1.2.3/tglint_1.2.3_linux_",
		"TGLINT_RELEASE=v1.2.3 TGLINT_ACTION_REF=v9.0.0":                               "/v1.2.3/tglint_1.2.3_linux_",
		"TGLINT_ACTION_REF=v1.2.3":                                                     "/v1.2.3/tglint_1.2.3_linux_",
		"TGLINT_ACTION_REF=1.2.3":                                                      "/1.2.3/tglint_1.2.3_linux_",
		"TGLINT_RELEASE=1.2.3 RUNNER_OS=macOS RUNNER_ARCH=ARM64":                       "_darwin_arm64.tar.gz",
		"TGLINT_RELEASE=1.2.3 RUNNER_OS=Windows RUNNER_ARCH=X64":                       "_windows_amd64.zip",
		"TGLINT_RELEASE=1.2.3 TGLINT_RELEASE_URL=" + server.URL + "/built-on-windows/": "/built-on-windows/tglint_",
	} {
		got := runDownload(t, server, strings.Fields(variables)...)
		testtree.Contains(t, got.log, "Installed")
		testtree.Equal(t, got, download{log: got.log, binary: releaseBinary})
		testtree.Contains(t, server.Requests(), path)
	}
}

func TestRealActionCompilesOnlyWithoutARelease(t *testing.T) {
	server := releaseServer(t)
	for _, variables := range []string{"", "TGLINT_ACTION_REF=", "TGLINT_ACTION_REF=v1", "TGLINT_ACTION_REF=7eb7a24", "TGLINT_ACTION_REF=v1.2.3 TGLINT_RELEASE=none"} {
		testtree.Equal(t, runDownload(t, server, strings.Fields(variables)...), download{outputs: "compile=true\n"})
	}
	testtree.Equal(t, server.Requests(), "")

	steps, goSteps := actionSteps(t), 0
	for _, step := range steps {
		if strings.HasPrefix(step.Uses, "actions/setup-go") || strings.HasPrefix(step.Run, "go ") {
			testtree.Equal(t, step.If, "steps."+steps[0].ID+".outputs.compile == 'true'")
			goSteps++
		}
	}
	testtree.Equal(t, goSteps, 2)
}

func TestRealActionRefusesABadRelease(t *testing.T) {
	server := releaseServer(t)
	reasons := map[string]string{"TGLINT_RELEASE=latest": "not latest", "TGLINT_RELEASE=9.9.9": "v9.9.9", "TGLINT_ACTION_REPOSITORY=": "release-url", "RUNNER_ARCH=X86": "X86"}
	for folder, reason := range spoiledReleases {
		reasons["TGLINT_RELEASE_URL="+server.URL+folder] = reason
	}
	for variable, reason := range reasons {
		got := runDownload(t, server, "TGLINT_RELEASE=1.2.3", variable)
		testtree.Equal(t, got, download{log: got.log, failed: true})
		testtree.Contains(t, got.log, "::error title=tglint::", reason)
	}
}

func TestRealGitLabJobInstalls(t *testing.T) {
	var recipe map[string]struct {
		BeforeScript []string `yaml:"before_script"`
	}
	testtree.Must(t, yaml.Unmarshal([]byte(testtree.Read(t, testtree.Project("docs", "recipes", "gitlab-ci.yml"))), &recipe))
	server, repository := releaseServer(t), testtree.New(t, testtree.Files{
		"go.mod":             "module tglint\n",
		"cmd/tglint/main.go": "package main\n\nfunc main() { println(\"tglint from the source\") }\n",
	})
	git(t, repository, "init", "-q")
	git(t, repository, "add", ".")
	git(t, repository, "commit", "-qm", "source")
	install := func(release, folder string) (log string, passed bool) {
		cmd := realtools.Command(t, t.TempDir(), "bash", "-eo", "pipefail", "-c", strings.Join(recipe["tglint"].BeforeScript, "\n")+"\ntglint")
		cmd.Env = append(cmd.Env, "TMPDIR="+cmd.Dir, "TGLINT_REPOSITORY=file://"+repository, "TGLINT_RELEASE="+release, "TGLINT_RELEASE_URL="+server.URL+folder)
		out, err := cmd.CombinedOutput()
		return string(out), err == nil
	}

	log, _ := install("", "")
	testtree.Contains(t, log, "tglint from the source")
	testtree.Equal(t, server.Requests(), "")
	for release, folder := range map[string]string{"1.2.3": "/owner/tglint/releases/download/v1.2.3", "v1.2.3": "/built-on-windows/"} {
		log, _ = install(release, folder)
		testtree.Contains(t, log, "tglint from the archive")
	}
	for folder, reason := range spoiledReleases {
		log, passed := install("1.2.3", folder)
		testtree.Equal(t, passed, false)
		testtree.Contains(t, log, reason)
		testtree.Lacks(t, log, "tglint from")
	}
}

func TestRealReleaseNamesAMissingNpm(t *testing.T) {
	dist := filepath.Join(t.TempDir(), "dist")
	cmd := realtools.Command(t, testtree.Project("tools"), "bash", "-c", `dirname() { echo .; }; PATH=; source ./release 1.2.3`)
	cmd.Env = append(cmd.Env, "DIST="+dist)
	out, err := cmd.CombinedOutput()
	testtree.Equal(t, err != nil, true)
	testtree.Contains(t, string(out), "needs npm on PATH")
}
