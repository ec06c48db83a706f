package fetch

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/modsource"
)

// gitSetting is one line of the user's git configuration.
type gitSetting struct{ file, key, value string }

// readGitConfig returns the configuration that a new clone inside the checkout would have, in git's order.
// The checkout's own .git/config is no part of that.
func (f *Fetcher) readGitConfig(ctx context.Context, remoteURL string) (settings []gitSetting, err error) {
	cmd := exec.CommandContext(ctx, "git", "-c", originSetting(remoteURL), "config", "--list", "-z", "--show-scope", "--show-origin")
	cmd.Dir, cmd.Env = f.Checkout, f.gitEnviron()
	listing, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoGit
	} else if err != nil {
		return nil, fmt.Errorf("cannot read git's configuration: %w", err)
	}
	for fields := range slices.Chunk(strings.Split(string(listing), "\x00"), 3) {
		if len(fields) == 3 && fields[0] != "local" && fields[0] != "worktree" {
			key, value, _ := strings.Cut(fields[2], "\n")
			settings = append(settings, gitSetting{strings.TrimPrefix(fields[1], "file:"), key, value})
		}
	}
	return settings, nil
}

// originSetting names the remote as a clone does, so that includeIf "hasconfig:remote.*.url:" applies.
func originSetting(remoteURL string) string { return "remote.origin.url=" + remoteURL }

// checkoutIncludes includes the files that includeIf "gitdir:" picks for the checkout.
// Terragrunt clones inside the checkout, whereas our git runs in the cache.
func checkoutIncludes(config []gitSetting) (settings []string) {
	for i := 1; i < len(config); i++ {
		// Git lists an included file right after the line that includes it.
		include, next := config[i-1], config[i]
		isTaken := next.file != include.file && filepath.Base(next.file) == filepath.Base(include.value)
		if strings.HasPrefix(include.key, "includeif.gitdir") && isTaken {
			settings = append(settings, "include.path="+next.file)
		}
	}
	return settings
}

// perHostHelper matches the credential helpers that keep a login for each host. Another may give one password to all.
var perHostHelper = regexp.MustCompile(`^(?:\S*git-credential-)?(store|cache|osxkeychain|wincred|libsecret|manager|manager-core)(\.exe)?( |$)`)

// configure puts the user's own settings before those that the remote already has.
func (f *Fetcher) configure(ctx context.Context, r *remote, a modsource.Address) error {
	config, err := f.readGitConfig(ctx, r.url)
	if err != nil {
		return err
	}
	settings := append(checkoutIncludes(config), originSetting(r.url))
	if !f.trusts(a.Server()) {
		machine := findMachine(f.netrcInHome(), a.Host)
		if machine != nil && machine.IsDefault() && strings.HasPrefix(r.url, "http") {
			return fmt.Errorf("git would send the default login of .netrc, and %w", errNewHost(a.Server()))
		}
		if slices.ContainsFunc(config, func(s gitSetting) bool { return s.addsLoginToOtherHost(r.url) }) {
			return fmt.Errorf("git's insteadOf would add a login to its address, and %w", errNewHost(a.Server()))
		}
		limits, variables := onlyTiedCredentials(config)
		settings, r.variables = append(settings, limits...), append(r.variables, variables...)
	}
	r.settings = append(settings, r.settings...)
	return nil
}

// addsLoginToOtherHost reports whether an insteadOf with a login matches only the start of a URL's host,
// as one for https://git.example does with https://git.example.test.
func (s gitSetting) addsLoginToOtherHost(url string) bool {
	rest, matches := strings.CutPrefix(url, s.value)
	addsLogin := strings.HasPrefix(s.key, "url.http") && strings.HasSuffix(s.key, ".insteadof") && strings.Contains(s.key, "@")
	endsInHost := strings.Count(s.value, "/") <= 2 && !strings.HasPrefix(rest, "/")
	return matches && addsLogin && endsInHost
}

// onlyTiedCredentials takes from git the headers and credential helpers that are the same for every host.
func onlyTiedCredentials(config []gitSetting) (settings, variables []string) {
	settings = []string{"http.extraHeader=", "credential.helper="}
	for i, setting := range config {
		isForAll := setting.key == "credential.helper"
		isHelper := strings.HasPrefix(setting.key, "credential.") && strings.HasSuffix(setting.key, ".helper")
		if isHelper && (!isForAll || setting.value == "" || perHostHelper.MatchString(setting.value)) {
			// A helper may contain a password, which others would see on the command line.
			variable := fmt.Sprintf("TGLINT_GIT_HELPER_%d", i)
			settings, variables = append(settings, fromVariable+setting.key+"="+variable), append(variables, variable+"="+setting.value)
		}
	}
	return settings, variables
}
