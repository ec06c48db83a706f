package fetch

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tglint/internal/fetchtest"
	"tglint/internal/modsource"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

// user has a home, a cache, and a server that they trust.
type user struct {
	t *testing.T
	Options
	home   string
	server *fetchtest.Server
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{t: t, home: source.Canonical(t.TempDir()), server: fetchtest.NewServer(t)}
	u.Cache, u.Limits.Pause = modsource.Cache{Dir: filepath.Join(u.home, "cache")}, time.Millisecond
	u.Environ = []string{
		"HOME=" + u.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "SSL_CERT_FILE=" + u.server.CertFile, "GIT_SSL_CAINFO=" + u.server.CertFile,
	}
	return u
}

// parse puts the server in place of HOST.
func (u *user) parse(text string) modsource.Address {
	return modsource.Parse(strings.ReplaceAll(text, "HOST", u.server.Host))
}

// fetch is one run.
func (u *user) fetch(texts ...string) []Outcome {
	var sources []modsource.Address
	for _, text := range texts {
		sources = append(sources, u.parse(text))
	}
	f := New(u.Options)
	defer f.Close()
	return f.Fetch(u.t.Context(), sources)
}

// dir returns where linting would read a source, or "".
func (u *user) dir(text string) string {
	entry, _ := u.Cache.Lookup(source.New(source.Disk{}, source.Root{Dir: u.home}, nil).NewReader(), u.parse(text))
	return entry.Dir
}

// gets fetches a source, whose module must then have an output.
func (u *user) gets(text, output string) Outcome {
	u.t.Helper()
	outcome := u.fetch(text)[0]
	testtree.Must(u.t, outcome.Err)
	testtree.Contains(u.t, testtree.Read(u.t, u.dir(text), "main.tf"), `output "`+output+`"`)
	return outcome
}

// fails fetches a source, which must leave no entry, and returns the error.
func (u *user) fails(text, want string) string {
	u.t.Helper()
	message := fmt.Sprint(u.fetch(text)[0].Err)
	testtree.Contains(u.t, message, want)
	testtree.Equal(u.t, u.dir(text), "")
	return message
}

// stored returns the names and content of all that is in the user's home.
func (u *user) stored() string {
	var all strings.Builder
	testtree.Must(u.t, filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		all.WriteString(path + "\n" + string(content))
		return err
	}))
	return all.String()
}

func (u *user) serveRegistry(token string) map[string]string {
	locations := map[string]string{}
	for version, output := range map[string]string{"1.0.0": "one", "1.2.0": "newer", "v2.0.0": "two", "3.0.0-rc1": "early"} {
		u.server.File("/"+output+".tgz", fetchtest.TarGz(u.t, testtree.Files{"top/main.tf": fetchtest.Module(output)["main.tf"], "top/sub/main.tf": `output "sub" {}`}))
		locations[version] = "/" + output + ".tgz//*?token=hunter2"
	}
	u.server.Registry("acme/vpc/aws", token, locations)
	return locations
}

func TestRegistryVersions(t *testing.T) {
	u := newUser(t)
	locations := u.serveRegistry("")
	for query, output := range map[string]string{
		"?version=1.0.0": "one", "?version=2.0.0": "two", "?version=~> 1.0": "newer", "": "two", "?version=3.0.0-rc1": "early", "//sub?version=1.2.0": "sub",
	} {
		u.gets("tfr://HOST/acme/vpc/aws"+query, output)
	}
	u.fails("tfr://HOST/acme/vpc/aws?version=9.0.0", `has no version that fits "9.0.0"`)

	u.server.Requests()
	testtree.Equal(t, u.gets("tfr://HOST/acme/vpc/aws?version=1.0.0", "one").IsNew, false)
	testtree.Equal(t, u.server.Requests(), "")
	testtree.Equal(t, u.gets("tfr://HOST/acme/vpc/aws?version=~> 1.0", "newer").IsNew, false)
	testtree.Lacks(t, u.server.Requests(), "download")
	locations["1.3.0"] = "/two.tgz//top"
	testtree.Equal(t, u.gets("tfr://HOST/acme/vpc/aws?version=~> 1.0", "two").Resolved, "1.3.0")

	u.Cache.DefaultRegistry = u.server.Host
	u.gets("tfr:///acme/vpc/aws?version=1.3.0", "two")
}

func TestRegistryTokens(t *testing.T) {
	const module = "tfr://HOST/acme/vpc/aws?version=1.0.0"
	for place, content := range map[string]string{
		"TF_TOKEN_127_0_0_1=hunter1":   "",
		"TG_TF_REGISTRY_TOKEN=hunter1": "",
		".terraformrc":                 "\ufeffdisable_checkpoint = true\r\ncredentials \"127.0.0.1\" {\r\n  token = \"hunter1\"\r\n}\r\n",
		".tofurc": "provider_installation {\n  dev_overrides {\n    \"acme/thing\" = \"/opt\"\n  }\n  direct {}\n}\n" +
			"credentials \"other.example\" { token = \"x\" }\ncredentials \"HOST\" { \"token\" = \"hunter1\" }\n",
		".config/opentofu/tofurc":            `credentials "HOST" { token = "hunter1" }`,
		".terraform.d/credentials.tfrc.json": `{"credentials": {"other.example": {"token": "x"}, "HOST": {"token": "hunter1"}}}`,
	} {
		u := newUser(t)
		u.serveRegistry("hunter1")
		u.fails(module, "401 Unauthorized; set its token in TF_TOKEN_127_0_0_1")
		if content == "" {
			u.Environ = append(u.Environ, place)
		} else {
			testtree.Write(t, u.home, testtree.Files{place: strings.ReplaceAll(content, "HOST", u.server.Host)})
		}
		u.gets(module, "one")
		testtree.Lacks(t, u.server.Requests(), "hunter2 Bearer")
		testtree.Must(t, os.RemoveAll(filepath.Join(u.home, place)))
		testtree.Lacks(t, u.stored(), "hunter")
	}
}

func TestTokenStaysWithItsHost(t *testing.T) {
	u, other := newUser(t), fetchtest.NewServer(t)
	u.Environ = append(u.Environ, "TG_TF_REGISTRY_TOKEN=hunter1")
	u.serveRegistry("hunter1")
	other.File("/moved", []byte(`{"location": "`+u.server.URL+`/two.tgz//top"}`))
	u.server.Handle("/api/acme/vpc/aws/5.0.0/download", http.RedirectHandler(other.URL+"/moved", http.StatusFound))
	u.gets("tfr://HOST/acme/vpc/aws?version=5.0.0", "two")
	testtree.Equal(t, other.Requests(), "/moved")

	f := New(u.Options)
	defer f.Close()
	called := f.Fetch(t.Context(), []modsource.Address{modsource.ParseModuleCall(u.server.Host+"/acme/vpc/aws", "1.0.0")})
	testtree.Contains(t, fmt.Sprint(called[0].Err), "401")
}

func TestArchives(t *testing.T) {
	u := newUser(t)
	zipped := fetchtest.Zip(t, testtree.Files{"top/vpc/main.tf": `output "zipped" {}`})
	u.server.File("/m-1.0.zip", zipped)
	u.server.File("/latest", fetchtest.TarGz(t, fetchtest.Module("tarred")))
	u.server.File("/page", []byte(`<html><meta content="./m-1.0.zip//top" name="terraform-get">`))
	u.server.File("/plain", []byte("hello"))
	u.server.Handle("/old.zip", http.RedirectHandler("/m-1.0.zip", http.StatusMovedPermanently))
	u.server.Handle("/loop.zip", http.RedirectHandler("/loop.zip", http.StatusFound))
	u.server.Handle("/down.zip", http.RedirectHandler("http://"+u.server.Host+"/m-1.0.zip", http.StatusFound))

	u.gets("https://HOST/m-1.0.zip//*/vpc", "zipped")
	u.gets("https://HOST/latest?archive=tar.gz", "tarred")
	u.gets("https://HOST/page//vpc", "zipped")
	u.gets(fmt.Sprintf("https://HOST/old.zip//top/vpc?checksum=sha256:%x", sha256.Sum256(zipped)), "zipped")
	u.fails(fmt.Sprintf("https://HOST/old.zip?checksum=sha256:%x", sha256.Sum256(nil)), "SHA-256 checksum")
	u.fails("https://HOST/plain", "points at no source")
	u.fails("https://HOST/plain?archive=zip", "cannot unpack it as zip")
	u.fails("https://HOST/loop.zip", "redirects more than")
	u.fails("https://HOST/down.zip", "plain HTTP")
	u.fails("s3::https://HOST/bucket/m.zip", "S3 sources; get a copy, and name it with --source-map")

	u.server.Requests()
	u.fetch("https://HOST/m-1.0.zip", "https://HOST/latest?archive=tar.gz")
	testtree.Equal(t, u.server.Requests(), "/latest")
}

func TestArchiveCredentials(t *testing.T) {
	u := newUser(t)
	u.server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	u.gets("https://me:hunter2@HOST/m.zip?token=hunter3", "id")
	testtree.Equal(t, u.server.Requests(), "/m.zip?token=hunter3 Basic bWU6aHVudGVyMg==")
	testtree.Lacks(t, u.stored()+u.fails("https://me:hunter2@HOST/none.zip?token=hunter3", "404"), "hunter")
	u.Environ = append(u.Environ, "FILES_TOKEN=hunter456")
	u.server.File("/hunter456/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	testtree.Lacks(t, u.gets("https://HOST/hunter456/m.zip", "id").Source+u.stored(), "hunter")
	testtree.Write(t, u.home, testtree.Files{".netrc": "machine 127.0.0.1 login me password hunter2\n"})
	u.gets("https://HOST/m.zip", "id")
	testtree.Contains(t, u.server.Requests(), "/m.zip Basic bWU6aHVudGVyMg==")
}

func TestRetriesAreBounded(t *testing.T) {
	packed := fetchtest.Zip(t, fetchtest.Module("id"))
	for want, fail := range map[string]func(http.ResponseWriter){
		"429 Too Many Requests": func(w http.ResponseWriter) { w.WriteHeader(http.StatusTooManyRequests) },
		"cut short": func(w http.ResponseWriter) {
			w.Header().Set("Content-Length", fmt.Sprint(len(packed)))
			_, _ = w.Write(packed[:len(packed)/2])
		},
	} {
		u := newUser(t)
		var count atomic.Int32
		u.server.HandleFunc("/m.zip", func(w http.ResponseWriter, _ *http.Request) {
			if count.Add(1) <= attempts+1 {
				fail(w)
			} else {
				_, _ = w.Write(packed)
			}
		})
		u.fails("https://HOST/m.zip", want+" (tried 3 times)")
		u.gets("https://HOST/m.zip", "id")
		testtree.Equal(t, count.Load(), attempts+2)
	}
	testtree.Equal(t, retryAfter("7"), 7*time.Second)
}

func TestSilentServerIsWaitedForOnce(t *testing.T) {
	u, other := newUser(t), fetchtest.NewServer(t)
	u.Limits.Silence = 500 * time.Millisecond
	other.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	u.server.File("/m.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	sources := []string{"https://HOST/m.zip"}
	for i := range 3 * parallelSources {
		sources = append(sources, fmt.Sprintf("%s/%d.zip", other.URL, i))
	}
	outcomes := u.fetch(sources...)
	testtree.Must(t, outcomes[0].Err)
	testtree.Contains(t, fmt.Sprint(outcomes[len(sources)-1].Err), "did not answer in 500ms")
	testtree.Equal(t, strings.Count(other.Requests(), ".zip") <= parallelSources, true)
}

func TestFailedRefreshKeepsTheEntry(t *testing.T) {
	u := newUser(t)
	u.serveRegistry("")
	u.gets("tfr://HOST/acme/vpc/aws", "two")
	u.server.Close()
	outcome := u.fetch("tfr://HOST/acme/vpc/aws")[0]
	testtree.Equal(t, outcome.Err != nil && outcome.Resolved == "v2.0.0" && u.dir("tfr://HOST/acme/vpc/aws") != "", true)
}

func TestHostsHoldForRedirectsAndPointers(t *testing.T) {
	u := newUser(t)
	u.Hosts = []string{"127.0.0.*"}
	// The same server, by a name that is not allowed.
	refused := strings.Replace(u.server.URL, "127.0.0.1", "localhost", 1)
	locations := u.serveRegistry("")
	locations["4.0.0"], locations["5.0.0"], locations["6.0.0"] = refused+"/one.tgz", "git::"+refused+"/m.git", "git::file://"+u.home
	locations["7.0.0"] = "tfr://" + u.server.Host + "/acme/vpc/aws?version=7.0.0"
	u.server.Handle("/away.zip", http.RedirectHandler(refused+"/one.tgz", http.StatusFound))
	for _, text := range []string{refused + "/one.tgz", "https://HOST/away.zip", "tfr://HOST/acme/vpc/aws?version=4.0.0", "tfr://HOST/acme/vpc/aws?version=5.0.0"} {
		u.fails(text, "fetch_hosts does not allow localhost")
	}
	u.fails("tfr://HOST/acme/vpc/aws?version=6.0.0", "points at a path on this machine")
	u.fails("tfr://HOST/acme/vpc/aws?version=7.0.0", "without end")
	u.fails("git::file://"+u.home, "fetch_hosts does not allow a repository on this machine")
	u.gets("tfr://HOST/acme/vpc/aws?version=1.0.0", "one")
}

func TestSourceIsNoOptionOrTransportOfGit(t *testing.T) {
	f := New(Options{})
	for text, want := range map[string]string{
		"git::--upload-pack=true":      "not the address of a repository",
		"git::ext::true":               "not by ext",
		"git::helper://localhost/m":    "not by helper",
		"git::ssh://-oOption/m":        "not the name of a host",
		"git::-oOption@localhost:m":    "not the name of a user",
		"git::https://a:b%0Ac@[::1]/m": "line break",
	} {
		_, err := f.newRemote(modsource.Parse(text))
		testtree.Contains(t, fmt.Sprint(text, ": ", err), want)
	}
}

func TestArchiveStaysInItsTree(t *testing.T) {
	u := newUser(t)
	testtree.Write(t, u.home, testtree.Files{"private/file": "mine"})
	link := fetchtest.LinkTo
	u.server.File("/links.tgz", fetchtest.TarGz(t, testtree.Files{
		"main.tf": link + "real/main.tf", "real/main.tf": `output "id" {}`, ".git/config": "",
		"absolute": link + u.home + "/private/file", "up": link + "../../../private/file", "here": link + ".", "chained": link + "here/..",
		"through": link + u.home + "/private", "through/file": "theirs",
	}))
	u.gets("https://HOST/links.tgz", "id")
	entries, err := os.ReadDir(u.dir("https://HOST/links.tgz"))
	testtree.Must(t, err)
	testtree.Equal(t, fmt.Sprint(entries), "[L here L main.tf d real/ d through/]")
	testtree.Equal(t, testtree.Read(t, u.home, "private/file"), "mine")

	u.server.File("/up.tgz", fetchtest.TarGz(t, testtree.Files{"../../../../private/file": "theirs"}))
	u.fails("https://HOST/up.tgz", "leads out of it")
}

func TestSizesAreBounded(t *testing.T) {
	u := newUser(t)
	u.Limits.Bytes, u.Limits.Files = 1<<20, 2
	u.server.File("/long.zip", make([]byte, 2<<20))
	u.server.File("/dense.zip", fetchtest.Zip(t, testtree.Files{"a": strings.Repeat("a", 2<<20)}))
	u.server.File("/many.zip", fetchtest.Zip(t, testtree.Files{"a": "", "b": "", "c": ""}))
	u.fails("https://HOST/long.zip", "limit of 1 MiB")
	u.fails("https://HOST/dense.zip", "limit of 1 MiB")
	u.fails("https://HOST/many.zip", "more files than the limit of 2")
}

func TestTwoRunsAtOnce(t *testing.T) {
	u := newUser(t)
	packed := fetchtest.Zip(t, fetchtest.Module("id"))
	var bothAsked, runs sync.WaitGroup
	bothAsked.Add(2)
	u.server.HandleFunc("/m-1.0.zip", func(w http.ResponseWriter, _ *http.Request) {
		bothAsked.Done()
		bothAsked.Wait()
		_, _ = w.Write(packed)
	})
	var outcomes [2]Outcome
	for i := range outcomes {
		runs.Go(func() { outcomes[i] = u.fetch("https://HOST/m-1.0.zip")[0] })
	}
	runs.Wait()
	testtree.Must(t, outcomes[0].Err)
	testtree.Must(t, outcomes[1].Err)
	testtree.Equal(t, u.gets("https://HOST/m-1.0.zip", "id").IsNew, false)
}

func TestDamageIsMendedAndLeftoversGo(t *testing.T) {
	u := newUser(t)
	u.server.File("/m-1.0.zip", fetchtest.Zip(t, fetchtest.Module("id")))
	u.gets("https://HOST/m-1.0.zip", "id")
	testtree.Must(t, os.RemoveAll(u.dir("https://HOST/m-1.0.zip")))
	testtree.Write(t, filepath.Join(u.Cache.Dir, scratchName), testtree.Files{"killed/part": "", "running/part": ""})
	testtree.Must(t, os.Chtimes(filepath.Join(u.Cache.Dir, scratchName, "killed"), time.Time{}, time.Now().Add(-2*keepUnused)))
	testtree.Equal(t, u.gets("https://HOST/m-1.0.zip", "id").IsNew, true)
	left, err := os.ReadDir(filepath.Join(u.Cache.Dir, scratchName))
	testtree.Must(t, err)
	testtree.Equal(t, fmt.Sprint(left), "[d running/]")
}

func TestBrokenCLIConfigStopsOnlyWhatNeedsAToken(t *testing.T) {
	const module = "tfr://HOST/acme/vpc/aws?version=1.0.0"
	public, private := newUser(t), newUser(t)
	public.serveRegistry("")
	private.serveRegistry("hunter1")
	for _, u := range []*user{public, private} {
		testtree.Write(t, u.home, testtree.Files{".terraformrc": `credentials "127.0.0.1" { token = hunter1`})
	}
	public.gets(module, "one")
	testtree.Lacks(t, private.fails(module, ".terraformrc, since its syntax is wrong"), "hunter1")
}

func TestChecksums(t *testing.T) {
	u := newUser(t)
	packed := fetchtest.TarGz(t, fetchtest.Module("id"))
	right, wrong := sha256.Sum256(packed), sha256.Sum256(nil)
	u.server.File("/m.tgz", packed)
	u.server.File("/gnu", fmt.Appendf(nil, "%x  other.tgz\n%x *dist/m.tgz\n", wrong, right))
	u.server.File("/bsd", fmt.Appendf(nil, "SHA256 (m.tgz) = %x\n", right))
	u.server.File("/wrong", fmt.Appendf(nil, "%x  m.tgz\n", wrong))
	u.server.File("/other", fmt.Appendf(nil, "%x  other.tgz\n", right))
	for _, checksum := range []string{fmt.Sprintf("%X", right), "file:https://HOST/gnu", "file:https://HOST/bsd"} {
		u.gets("https://HOST/m.tgz?checksum="+checksum, "id")
	}
	u.fails("https://HOST/m.tgz?checksum=file:https://HOST/wrong", "SHA-256 checksum")
	u.fails("https://HOST/m.tgz?checksum=file:https://HOST/other", "does not list m.tgz")
	u.fails("https://HOST/m.tgz?checksum=file:https://HOST/none", "404")
	u.fails(fmt.Sprintf("https://HOST/m.tgz?checksum=md5:%x", right), "not one of")

	// A gzip stream ends with its CRC and its length.
	damaged := slices.Clone(packed)
	damaged[len(damaged)-8] ^= 1
	u.server.File("/damaged.tgz", damaged)
	u.fails("https://HOST/damaged.tgz", "invalid checksum")
	u.server.File("/padded.tgz", slices.Concat(packed, make([]byte, 512)))
	u.gets("https://HOST/padded.tgz", "id")
}
