package backend

import (
	"strings"

	"tglint/internal/redact"
)

// serverURL is a URL without its scheme and password. net/url refuses the unknown ports and unescaped passwords that configs hold.
type serverURL struct{ user, host, path, query string }

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func parseURL(text string) (u serverURL) {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		scheme, rest = "https", text
	}
	public := strings.TrimPrefix(redact.WithoutLogin("https://"+rest), "https://")
	login := strings.TrimSuffix(strings.TrimSuffix(rest, public), "@")
	u.user, _, _ = strings.Cut(login, ":")
	public, u.query, _ = strings.Cut(public, "?")
	host, _, _ := strings.Cut(public, "/")
	u.host = strings.TrimSuffix(strings.ToLower(host), defaultPorts[strings.ToLower(scheme)])
	u.path = strings.TrimPrefix(public, host)
	return u
}

// hostOf returns the host and port of an endpoint, which may lack a scheme.
func hostOf(endpoint string) string { return parseURL(endpoint).host }

// publicQuery returns the query without the parameters that hold a credential.
func (u serverURL) publicQuery() string {
	var kept []string
	for parameter := range strings.SplitSeq(u.query, "&") {
		if parameter != "" && redact.URLs("?"+parameter) == "?"+parameter {
			kept = append(kept, parameter)
		}
	}
	return strings.Join(kept, "&")
}
