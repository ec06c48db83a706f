package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tglint/internal/modsource"
	"tglint/internal/partial"
)

// remote is a repository as one spelling reaches it. All its refs share one listing.
type remote struct {
	url string
	// server is the scheme, host and port.
	server              string
	settings, variables []string
	// refs holds the commit of each full name.
	refs map[string]string

	historyOnce sync.Once
	history     answer[repository]
}

var (
	transports = []string{"https", "http", "ssh", "git"}
	sshUser    = regexp.MustCompile(`^\w[\w.@+~-]*$`)
	redirected = regexp.MustCompile(`returned error: 30[12378]`)
)

// loginHelper hands git a password from the environment: on the command line others would see it, and the user's helpers would store it.
const loginHelper = `!f() { printf 'username=%s\npassword=%s\n' "$TGLINT_GIT_USER" "$TGLINT_GIT_PASSWORD"; }; f`

// newRemote checks that a source names a repository and nothing else, such as an option or a helper of git's.
func (f *Fetcher) newRemote(a modsource.Address) (*remote, error) {
	if a.IsOnDisk() {
		if f.Hosts != nil {
			return nil, errors.New("fetch_hosts does not allow a repository on this machine")
		} else if !filepath.IsAbs(a.URL) {
			return nil, errors.New("it is not the address of a repository")
		}
		return &remote{url: a.URL, server: a.URL}, nil
	}
	if a.IsCodeCommit() {
		return f.newCodeCommitRemote(a)
	}
	u, err := url.Parse(a.URL)
	if err != nil || u.Fragment != "" {
		return nil, errors.New("it is not the address of a repository")
	}
	if !slices.Contains(transports, u.Scheme) {
		return nil, fmt.Errorf("tglint reaches repositories by %s and file, not by %s", strings.Join(transports, ", "), u.Scheme)
	}
	if err := f.checkHost(u.Hostname()); err != nil {
		return nil, err
	}
	r := &remote{server: u.Scheme + "://" + u.Host}
	if f.Hosts != nil {
		r.settings = []string{"http.followRedirects=false"}
	}
	if user := login(a); user != nil {
		u.User = user
	}
	if password, has := u.User.Password(); has && strings.HasPrefix(u.Scheme, "http") {
		if strings.ContainsAny(u.User.Username()+password, "\r\n\x00") {
			return nil, errors.New("its user or password holds a line break")
		}
		r.settings = append(r.settings, "credential.helper=", "credential."+r.server+".helper="+loginHelper)
		r.variables, u.User = []string{"TGLINT_GIT_USER=" + u.User.Username(), "TGLINT_GIT_PASSWORD=" + password}, nil
	} else if u.User != nil && !strings.HasPrefix(u.Scheme, "http") {
		if u.User = url.User(u.User.Username()); !sshUser.MatchString(u.User.Username()) {
			return nil, errors.New("what comes before its @ is not the name of a user")
		}
	}
	r.url = u.String()
	return r, nil
}

// newCodeCommitRemote leaves the request to git-remote-codecommit, which signs it with the user's AWS profile.
func (f *Fetcher) newCodeCommitRemote(a modsource.Address) (*remote, error) {
	r := &remote{url: a.URL, server: a.Host}
	if profile := a.Login(); profile != "" {
		if !sshUser.MatchString(profile) || !partial.IsKnown(profile) {
			return nil, errors.New("what comes before its @ is not the name of a profile")
		}
		r.url = strings.Replace(a.URL, "://", "://"+profile+"@", 1)
	}
	return r, f.checkHost(a.Host)
}

// openRemote lists a repository's refs, once. So one that is out of reach costs one try, however many refs are named.
func (f *Fetcher) openRemote(ctx context.Context, a modsource.Address) (*remote, error) {
	opened := f.remotes.Get(a.Login()+"\x00"+a.URL, func() answer[*remote] {
		r, err := f.newRemote(a)
		if err == nil {
			err = f.configure(ctx, r, a)
		}
		if err != nil {
			return answer[*remote]{err: err}
		}
		if err = f.listRefs(ctx, r); err != nil && f.Hosts != nil && redirected.MatchString(err.Error()) {
			if err = f.followRedirect(ctx, r); err == nil {
				err = f.listRefs(ctx, r)
			}
		}
		return answer[*remote]{r, err}
	})
	return opened.value, opened.err
}

// followRedirect finds where a repository has moved to. Git would follow to any host.
func (f *Fetcher) followRedirect(ctx context.Context, r *remote) error {
	const service = "/info/refs"
	response, err := f.send(ctx, r.url+service+"?service=git-upload-pack", "")
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	moved := *response.Request.URL
	moved.Path, moved.RawPath, moved.RawQuery = strings.TrimSuffix(moved.Path, service), "", ""
	r.url = moved.String()
	return nil
}

func (f *Fetcher) listRefs(ctx context.Context, r *remote) error {
	dir, err := f.tempDir()
	if err != nil {
		return err
	}
	// An empty directory as git's own keeps it from reading the settings of a repository around the cache.
	outside := repository{f, dir, r.settings, r.variables}
	var listing string
	err = f.contact(r.server, func() error {
		return f.retry(ctx, func() (err error) {
			listing, err = outside.run(ctx, "ls-remote", "--", r.url)
			return err
		})
	})
	r.refs = map[string]string{}
	for line := range strings.Lines(listing) {
		// The commit of an annotated tag follows the tag, and takes its place.
		if commit, name, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok && fullCommit.MatchString(commit) {
			r.refs[strings.TrimSuffix(name, "^{}")] = commit
		}
	}
	return err
}

// fullName returns the ref that `git checkout` would take a name for in a clone, or "".
func (r *remote) fullName(ref string) string {
	if ref == "" || ref == "HEAD" {
		return "HEAD"
	}
	for _, name := range []string{"refs/tags/" + ref, "refs/heads/" + ref, "refs/" + strings.TrimPrefix(ref, "refs/"), "refs/heads/" + strings.TrimPrefix(ref, "origin/")} {
		if r.refs[name] != "" {
			return name
		}
	}
	return ""
}

// usesSHA256 reports whether the repository's objects have the longer names, which ours must then have too.
func (r *remote) usesSHA256() bool {
	for _, commit := range r.refs {
		return len(commit) == 64
	}
	return false
}
