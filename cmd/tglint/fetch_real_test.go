//go:build real

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"tglint/internal/fetchtest"
	"tglint/internal/realtools"
	"tglint/internal/testtree"
)

func TestRealFetchStoppedHalfway(t *testing.T) {
	binary := realtools.Build(t)
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGINT} {
		server, packed := fetchtest.NewServer(t), fetchtest.Zip(t, fetchtest.Module("id"))
		var count atomic.Int32
		halfway := make(chan struct{})
		server.HandleFunc("/m-1.0.zip", func(w http.ResponseWriter, r *http.Request) {
			if count.Add(1) > 1 {
				_, _ = w.Write(packed)
				return
			}
			_, _ = w.Write(packed[:len(packed)/2])
			_ = http.NewResponseController(w).Flush()
			close(halfway)
			<-r.Context().Done()
		})
		a := fetchingApp(t, server, pair("prod", server.URL+"/m-1.0.zip", "idd"))
		cmd := realtools.Command(t, a.workDir, binary, "fetch")
		var out strings.Builder
		cmd.Env, cmd.Stdout, cmd.Stderr = a.environ, &out, &out
		testtree.Must(t, cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		select {
		case <-halfway:
		case err := <-ended:
			t.Fatalf("it ended before the download: %v\n%s", err, &out)
		}
		testtree.Must(t, cmd.Process.Signal(signal))
		testtree.Equal(t, <-ended != nil, true)

		testtree.Equal(t, runWith(a, "").status, 0)
		testtree.Contains(t, runWith(a, "--fetch").stdout, "error[unknown-output]")
	}
}

// Terragrunt and tglint are given the same trees and servers, and must agree on what each consumer gets.
func TestFetchOnTerragrunt(t *testing.T) {
	realtools.InPrivateNetwork(t, func() {
		server, repo := fetchtest.NewServer(t), fetchtest.NewRepository(t)
		modules := "git::" + server.URL + "/modules.git"
		stack, catalog, outer := remoteStack(modules+"//UNIT?ref=v3", server.URL+"/outer.zip", modules+"?ref=v1")
		repo.Commit(fetchtest.Module("id"), "v1")
		repo.Commit(fetchtest.Module("renamed"), "v2")
		repo.Commit(catalog, "v3")
		server.Handle("/modules.git/", repo.Handler())
		server.File("/outer.zip", fetchtest.Zip(t, outer))
		server.File("/m.tar.gz", fetchtest.TarGz(t, fetchtest.Module("packed")))
		server.Handle("/moved.tar.gz", http.RedirectHandler("/m.tar.gz", http.StatusFound))
		server.Registry("acme/vpc/aws", "hunter1", map[string]string{"1.0.0": "/moved.tar.gz"})

		for _, c := range []struct {
			files testtree.Files
			want  string
		}{
			{pair("live", modules+"?ref=v1", "id"), "REAL-id"},
			{pair("live", modules+"?ref=v2", "renamed"), "REAL-renamed"},
			{pair("live", modules+"?ref=v2", "id"), ""},
			{pair("live", "tfr://"+server.Host+"/acme/vpc/aws?version=1.0.0", "packed"), "REAL-packed"},
			{stack, "REAL-id"},
		} {
			a := fetchingApp(t, server, c.files)
			a.environ = append(a.environ, "PATH="+os.Getenv("PATH"))
			consumer := "live/app"
			if c.files["live/terragrunt.stack.hcl"] != "" {
				consumer = "live/.terragrunt-stack/app"
			}
			linted, explained := runWith(a, "--fetch"), runWith(a, "explain "+consumer)

			tg := realtools.NewTerragrunt(t, "1.0.6", a.workDir)
			tg.Env = a.environ[:len(a.environ)-1]
			log, applied := tg.Run("run --all apply --working-dir " + filepath.Join(a.workDir, "live"))
			if c.want == "" {
				testtree.Equal(t, applied, false)
				testtree.Contains(t, log, "Unsupported attribute")
				testtree.Contains(t, linted.stdout, "error[unknown-output]")
			} else if !applied || tg.Got() != c.want || linted.status != 0 || !strings.Contains(explained.stdout, c.want) {
				t.Errorf("%v\nTerragrunt gives %s:\n%s\ntglint: %+v\n%+v", c.files, tg.Got(), log, linted, explained)
			}
		}
	})
}
