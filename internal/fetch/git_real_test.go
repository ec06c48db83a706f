//go:build real

package fetch

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tglint/internal/fetchtest"
	"tglint/internal/testtree"
)

const modules = "git::https://HOST/modules.git"

// twoRefs returns a repository whose output is "one" at v1, in the commit returned, and "two" at v2.
func twoRefs(t *testing.T) (*fetchtest.Repository, string) {
	t.Helper()
	repo := fetchtest.NewRepository(t)
	first := repo.Commit(fetchtest.Module("one"), "v1")
	repo.Commit(fetchtest.Module("two"), "v2")
	return repo, first
}

func TestRealGitRefs(t *testing.T) {
	u := newUser(t)
	repo, first := twoRefs(t)
	untagged := repo.Commit(fetchtest.Module("three"))
	repo.Commit(fetchtest.Module("four"))
	repo.Git("branch", "feature/x", first)
	u.server.Handle("/", repo.Handler())
	fixed := map[string]string{"v1": "one", "refs/tags/v2": "two", untagged: "three", untagged[:7]: "three"}
	for ref, output := range fixed {
		u.gets(modules+"?ref="+ref, output)
	}
	testtree.Equal(t, u.gets(modules+"?ref=feature/x", "one").Resolved, first)
	testtree.Equal(t, u.gets("git::file://"+repo.Dir+"?ref=v1", "one").Resolved, first)
	u.gets(modules, "four")
	u.fails(modules+"?ref=v9", `no branch or tag "v9"`)
	u.fails(modules+"?ref=--upload-pack=true", "no branch or tag")
	u.fails(modules+"?ref=abcdef0", "no branch, tag or commit")

	u.server.Requests()
	u.gets(modules+"//.?ref="+untagged, "three")
	u.gets(modules+"//.?ref="+untagged[:7], "three")
	testtree.Equal(t, u.server.Requests(), "")
	testtree.Equal(t, u.gets(modules, "four").IsNew, false)
	testtree.Equal(t, strings.Count(u.server.Requests(), "info/refs"), 1)
	latest := repo.Commit(fetchtest.Module("five"))
	testtree.Equal(t, u.gets(modules, "five").Resolved, latest)

	testtree.Equal(t, u.gets(modules+"?ref=v1", "one").IsNew, false)
	repo.Git("tag", "-f", "v1")
	testtree.Equal(t, u.gets(modules+"?ref=v1", "five").IsNew, true)
	u.server.Close()
	offline := u.fetch(modules + "?ref=v1")[0]
	testtree.Equal(t, offline.Err != nil && offline.IsTag && offline.Resolved == latest, true)
}

func TestRealGitAsksOnce(t *testing.T) {
	u := newUser(t)
	repo, _ := twoRefs(t)
	u.server.Handle("/modules.git/", repo.Handler())
	outcomes := u.fetch(modules+"//a?ref=v1", "git::https://HOST/gone.git?ref=v1", modules+"//b?ref=v1", "git::https://HOST/gone.git?ref=v2")
	testtree.Equal(t, len(outcomes), 3)
	testtree.Must(t, outcomes[0].Err)
	testtree.Contains(t, fmt.Sprint(outcomes[2].Err), "not found")
	testtree.Equal(t, strings.Count(u.server.Requests(), "gone.git"), 1)
}

func TestRealGitServersThatFalter(t *testing.T) {
	u := newUser(t)
	repo, _ := twoRefs(t)
	repo.Git("update-server-info")
	var count atomic.Int32
	smart := repo.Handler()
	u.server.HandleFunc("/modules.git/", func(w http.ResponseWriter, r *http.Request) {
		if count.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		} else {
			smart.ServeHTTP(w, r)
		}
	})
	u.server.Handle("/dumb.git/", http.StripPrefix("/dumb.git", http.FileServer(http.Dir(filepath.Join(repo.Dir, ".git")))))
	u.server.HandleFunc("/silent.git/", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	u.gets(modules+"?ref=v1", "one")
	u.gets("git::https://HOST/dumb.git?ref=v1", "one")

	var noise strings.Builder
	for noise.Len() < 4<<20 {
		noise.WriteString(rand.Text())
	}
	repo.Commit(testtree.Files{"noise": noise.String()}, "large")
	u.Limits.Bytes = 1 << 20
	u.fails(modules+"?ref=large", "limit of 1 MiB")
	u.Limits.Silence = 300 * time.Millisecond
	u.fails("git::https://HOST/silent.git", "did not answer")
}

func TestRealGitUsesTheUsersSetup(t *testing.T) {
	u := newUser(t)
	repo, _ := twoRefs(t)
	smart := repo.Handler()
	u.server.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "hunter/2" {
			smart.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	testtree.Write(t, u.home, testtree.Files{
		".gitconfig": "[credential]\nhelper = store\n[url \"" + repo.Dir + "\"]\ninsteadOf = ssh://git@localhost/alias.git\n",
		"ask.sh":     "#!/bin/sh\necho prompted >\"$HOME/asked\"\n",
	})
	// A hook sets the last two.
	u.Environ = append(u.Environ, "GIT_ASKPASS="+u.home+"/ask.sh", "GIT_DIR="+u.home+"/none", "GIT_OBJECT_DIRECTORY="+u.home+"/none")
	u.gets("git@localhost:alias.git?ref=v1", "one")
	u.fails(modules+"?ref=v1", "git has no credentials")
	message := u.fails("git::https://me:hunter3@HOST/modules.git?ref=v1", "Authentication failed")
	u.gets("git::https://me:hunter%2F2@HOST/modules.git?ref=v1", "one")
	testtree.Lacks(t, u.stored()+message, "hunter", "/asked\n")

	testtree.Write(t, u.home, testtree.Files{".git-credentials": "https://me:hunter%2F2@" + u.server.Host + "\n"})
	u.gets(modules+"?ref=v2", "two")
}

func TestRealGitRunsNothing(t *testing.T) {
	u := newUser(t)
	repo, first := twoRefs(t)
	repo.Commit(testtree.Files{
		".gitattributes": "* filter=lfs export-ignore\n", "shared.tf": fetchtest.LinkTo + "main.tf", "outside.tf": fetchtest.LinkTo + u.home + "/.gitconfig",
		".gitmodules": "[submodule \"sub\"]\npath = sub\nurl = " + u.server.URL + "/modules.git\nupdate = !touch " + u.home + "/ran && true\n",
	})
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",sub")
	repo.Git("commit", "-qm", "submodule")
	u.server.Handle("/", repo.Handler())
	testtree.Write(t, u.home, testtree.Files{
		"hooks/mark.sh": "#!/bin/sh\ntouch \"$HOME/ran\"\n",
		".gitconfig":    fmt.Sprintf("[core]\nhooksPath = %[1]s\n[filter \"lfs\"]\nsmudge = %[1]s/mark.sh\n[submodule]\nrecurse = true\n", u.home+"/hooks"),
	})
	testtree.Must(t, os.Symlink("mark.sh", u.home+"/hooks/reference-transaction"))
	u.gets(modules, "two")
	entries, err := os.ReadDir(u.dir(modules))
	testtree.Must(t, err)
	testtree.Equal(t, fmt.Sprint(entries), "[- .gitattributes - .gitmodules - main.tf L shared.tf d sub/]")
	testtree.Lacks(t, u.stored(), "/ran\n")
}

func TestRealGitRedirects(t *testing.T) {
	u := newUser(t)
	repo, _ := twoRefs(t)
	u.server.Handle("/modules.git/", repo.Handler())
	const listing = "/modules.git/info/refs?service=git-upload-pack"
	u.server.Handle("/renamed.git/", http.RedirectHandler(listing, http.StatusMovedPermanently))
	u.server.Handle("/away.git/", http.RedirectHandler(strings.Replace(u.server.URL, "127.0.0.1", "localhost", 1)+listing, http.StatusFound))
	u.gets("git::https://HOST/renamed.git?ref=v1", "one")
	u.Hosts = []string{"127.0.0.1"}
	u.gets("git::https://HOST/renamed.git?ref=v2", "two")
	u.fails("git::https://HOST/away.git?ref=v1", "fetch_hosts does not allow localhost")
}

// pinSubmodule commits a submodule that is not checked out.
func pinSubmodule(repo *fetchtest.Repository, path, url, commit string) string {
	repo.Git("config", "-f", ".gitmodules", "submodule.The."+path+".path", path)
	repo.Git("config", "-f", ".gitmodules", "submodule.The."+path+".url", url)
	repo.Git("add", ".gitmodules")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+path)
	repo.Git("commit", "-qm", "submodule")
	return repo.Git("rev-parse", "HEAD")
}

func TestRealGitSubmodules(t *testing.T) {
	u := newUser(t)
	inner, first := twoRefs(t)
	lib, _ := twoRefs(t)
	repo, _ := twoRefs(t)
	commit := pinSubmodule(repo, "vendor/lib", "../lib/modules.git", pinSubmodule(lib, "inner", u.server.URL+"/inner/modules.git", first))
	u.server.Handle("/modules.git/", repo.Handler())
	u.server.Handle("/lib/", http.StripPrefix("/lib", lib.Handler()))

	lacking := u.fetch(modules + "?ref=" + commit)[0]
	testtree.Contains(t, fmt.Sprint(lacking.Err), "it is incomplete without its submodule vendor/lib/inner: ", "not found")
	testtree.Contains(t, testtree.Read(t, u.dir(modules+"//vendor/lib?ref="+commit), "main.tf"), `output "two"`)

	u.server.Handle("/inner/", http.StripPrefix("/inner", inner.Handler()))
	testtree.Equal(t, u.gets(modules+"//vendor/lib/inner?ref="+commit, "one").IsNew, true)

	u.Hosts = []string{"127.0.0.1"}
	pinSubmodule(repo, "away", strings.Replace(u.server.URL, "127.0.0.1", "localhost", 1)+"/inner/modules.git", first)
	testtree.Contains(t, fmt.Sprint(u.fetch(modules)[0].Err), "submodule away: fetch_hosts does not allow localhost")

	u.Hosts = nil
	pinSubmodule(repo, "away", inner.Dir, first)
	testtree.Contains(t, fmt.Sprint(u.fetch(modules)[0].Err), "submodule away: it is a path on this machine")
}

func TestRealGitConditionalIncludes(t *testing.T) {
	repo, _ := twoRefs(t)
	checkout := fetchtest.NewRepository(t)
	for condition, applies := range map[string]bool{
		"gitdir:" + filepath.Dir(checkout.Dir) + "/": true, "gitdir/i:MODULES.GIT/": true, "hasconfig:remote.*.url:**/alias.git": true, "gitdir:~/elsewhere/": false,
	} {
		u := newUser(t)
		u.Checkout = checkout.Dir
		testtree.Write(t, u.home, testtree.Files{
			".gitconfig":  fmt.Sprintf("[includeIf %q]\npath = work.config\n", condition),
			"work.config": fmt.Sprintf("[url %q]\ninsteadOf = %s/alias.git\n", repo.Dir, u.server.URL),
		})
		if applies {
			u.gets("git::https://HOST/alias.git?ref=v1", "one")
		} else {
			u.fails("git::https://HOST/alias.git?ref=v1", "not found")
		}
	}
}

func TestRealGitCodeCommit(t *testing.T) {
	u := newUser(t)
	repo, _ := twoRefs(t)
	// A stand-in for the helper, which notes its address and serves the repository on disk.
	helper := filepath.Join(u.home, "git-remote-codecommit")
	script := fmt.Sprintf("#!/bin/sh\necho \"$2\" >\"$HOME/address\"\nexec git remote-ext origin 'git %%s %s'\n", repo.Dir)
	testtree.Must(t, os.WriteFile(helper, []byte(script), 0o700))
	u.Environ = append(u.Environ, "PATH="+u.home+":"+os.Getenv("PATH"))
	u.gets("git::codecommit::eu-west-1://ops@modules?ref=v1", "one")
	testtree.Equal(t, testtree.Read(t, u.home, "address"), "eu-west-1://ops@modules\n")
	u.gets("git::codecommit://modules?ref=v2", "two")
	u.Hosts = []string{"localhost"}
	u.fails("git::codecommit::eu-west-1://modules?ref=v1", "fetch_hosts does not allow git-codecommit.eu-west-1.amazonaws.com")
}

func TestRealGitCredentialsForAnyHostStayWithTheBase(t *testing.T) {
	const login, helper = "bWU6aHVudGVyMg==", `helper = "!f() { echo username=me; echo password=hunter2; }; f"`
	for _, c := range []struct {
		file, content string
		isTied        bool
	}{
		{".gitconfig", "[http]\nextraHeader = Authorization: Basic " + login, false},
		{".gitconfig", "[credential]\n" + helper, false},
		{".gitconfig", "[url \"https://me:hunter2@127.0\"]\ninsteadOf = https://127.0", false},
		{".netrc", "default login me password hunter2", false},
		{".gitconfig", "[http \"https://HOST\"]\nextraHeader = Authorization: Basic " + login, true},
		{".gitconfig", "[credential \"https://HOST\"]\n" + helper, true},
		{".gitconfig", "[url \"https://me:hunter2@HOST\"]\ninsteadOf = https://HOST", true},
		{".gitconfig", "[credential]\nhelper = store", true},
		{".netrc", "machine 127.0.0.1 login me password hunter2", true},
	} {
		u := newUser(t)
		u.server.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		})
		isSent := func() bool {
			testtree.Write(t, u.home, testtree.Files{
				c.file: strings.ReplaceAll(c.content, "HOST", u.server.Host) + "\n", ".git-credentials": "https://me:hunter2@" + u.server.Host + "\n",
			})
			u.fetch(modules)
			return strings.Contains(u.server.Requests(), login)
		}
		u.IsUnderReview = true
		if got := isSent(); got != c.isTied {
			t.Errorf("%s\nsent to a new host: %t", c.content, got)
		}
		u.BaseSources = append(u.BaseSources, u.parse("git::https://HOST/other.git"))
		if !isSent() {
			t.Errorf("%s\nis not sent to a host of the base", c.content)
		}
	}
}
