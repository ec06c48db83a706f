package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tglint/internal/modsource"
	"tglint/internal/partial"
	"tglint/internal/redact"
)

// plainHost keeps out what git, ssh or curl would read as an option, or as another host than we do.
var plainHost = regexp.MustCompile(`^([a-z0-9][a-z0-9._-]*|[0-9a-f:]+)$`)

// checkHost refuses a host, given without its port, that the settings do not allow.
func (f *Fetcher) checkHost(host string) error {
	host = strings.ToLower(host)
	allows := func(glob string) bool { return doublestar.MatchUnvalidated(strings.ToLower(glob), host) }
	switch {
	case !plainHost.MatchString(host):
		return fmt.Errorf("%q is not the name of a host", host)
	case f.Hosts != nil && !slices.ContainsFunc(f.Hosts, allows):
		return fmt.Errorf("fetch_hosts does not allow %s", host)
	}
	return nil
}

// serverOf returns the host and any port that a source is asked for at, or "" for one on disk.
func (f *Fetcher) serverOf(a modsource.Address) string {
	if a.Kind == modsource.Registry {
		return cmp.Or(a.RegistryHost(), f.Cache.DefaultRegistry, defaultRegistry)
	}
	return a.Server()
}

// trusts reports whether a server may be sent a credential that is not tied to it.
func (f *Fetcher) trusts(server string) bool {
	// With fetch_hosts, no server is asked that it does not allow.
	if !f.IsUnderReview || f.Hosts != nil || server == "" || server == f.Cache.DefaultRegistry {
		return true
	}
	return slices.ContainsFunc(f.BaseSources, func(a modsource.Address) bool { return f.serverOf(a) == server })
}

func errNewHost(server string) error {
	return fmt.Errorf("the base neither names %s nor allows it in fetch_hosts", server)
}

// login returns the credentials that a source contains, or nil if it has none or they are not known.
func login(a modsource.Address) *url.Userinfo {
	if a.Login() == "" || !partial.IsKnown(a.Login()) {
		return nil
	}
	user, password, hasPassword := strings.Cut(a.Login(), ":")
	if hasPassword {
		return url.UserPassword(unescape(user), unescape(password))
	}
	return url.User(unescape(user))
}

// unescape leaves alone what people paste unescaped.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// shortestSecret keeps a user named "a" from blotting out a message.
const shortestSecret = 4

var secretVariable = regexp.MustCompile(`(?i)^[^=]*(?:token|secret|passw|credential|_key|_pat\b)[^=]*=.{8,}`)

// withoutSecrets hides the values of the user's secret variables, which get_env can put anywhere in a source.
func (f *Fetcher) withoutSecrets(text string) string {
	for _, entry := range f.Environ {
		if _, value, _ := strings.Cut(entry, "="); strings.Contains(text, value) && secretVariable.MatchString(entry) {
			text = strings.ReplaceAll(text, value, "***")
		}
	}
	return text
}

// withoutCredentials cleans an error, which may repeat whatever git or a server has said.
func (f *Fetcher) withoutCredentials(err error, a modsource.Address) error {
	text := f.withoutSecrets(err.Error())
	if user := login(a); user != nil {
		password, _ := user.Password()
		for _, secret := range []string{a.Login(), password, user.Username()} {
			if len(secret) >= shortestSecret {
				text = strings.ReplaceAll(text, secret, "***")
			}
		}
	}
	return errors.New(redact.URLs(text))
}
