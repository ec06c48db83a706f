package fetch

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bgentry/go-netrc/netrc"
	"github.com/hashicorp/hcl"
	svchost "github.com/hashicorp/terraform-svchost"
)

const tokenPrefix = "TF_TOKEN_"

// cliConfig holds the tokens that OpenTofu and Terraform would find, by host.
type cliConfig struct {
	tokens map[svchost.Hostname]string
	// unreadable is a file whose syntax is wrong, or "". The parser's message is dropped, since it could quote a token.
	unreadable string
}

func (c *cliConfig) add(host, token string) {
	if name, err := svchost.ForComparison(svchost.ForDisplay(host)); err == nil && token != "" {
		c.tokens[name] = token
	}
}

// tokenFor returns the token that is set for a registry, or "". Terragrunt looks a host up without its port, and OpenTofu with it.
func (c *cliConfig) tokenFor(host string) string {
	withPort, _ := svchost.ForComparison(host)
	bare, _ := svchost.ForComparison((&url.URL{Host: host}).Hostname())
	return strings.TrimSpace(cmp.Or(c.tokens[withPort], c.tokens[bare]))
}

func tokenVariable(host string) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace((&url.URL{Host: host}).Hostname())
}

func (f *Fetcher) readCLIConfig() *cliConfig {
	config := &cliConfig{tokens: map[svchost.Hostname]string{}}
	for _, path := range f.cliConfigFiles() {
		if content, err := os.ReadFile(path); err == nil && config.read(content) != nil {
			config.unreadable = path
		}
	}
	for _, entry := range f.Environ {
		name, token, _ := strings.Cut(entry, "=")
		if host, ok := strings.CutPrefix(name, tokenPrefix); ok {
			config.add(strings.NewReplacer("__", "-", "_", ".").Replace(host), token)
		}
	}
	return config
}

func (f *Fetcher) home() string { return cmp.Or(f.env("HOME"), f.env("USERPROFILE")) }

// cliConfigFiles lists where tokens may be, the weakest first.
func (f *Fetcher) cliConfigFiles() (files []string) {
	home, appData := f.home(), f.env("APPDATA")
	xdg := filepath.Join(cmp.Or(f.env("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opentofu")
	dirs := []string{xdg, filepath.Join(home, ".terraform.d")}
	main := []string{filepath.Join(xdg, "tofurc"), filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")}
	if runtime.GOOS == "windows" {
		dirs, main = []string{filepath.Join(appData, "terraform.d")}, []string{filepath.Join(appData, "terraform.rc"), filepath.Join(appData, "tofu.rc")}
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				main = append(main, filepath.Join(dir, entry.Name()))
			}
		}
	}
	// With no home, these would be files of the tree.
	for _, path := range main {
		if filepath.IsAbs(path) {
			files = append(files, path)
		}
	}
	return append(files, cmp.Or(f.env("TF_CLI_CONFIG_FILE"), f.env("TERRAFORM_CONFIG")))
}

// read takes the credentials blocks of a file, which is in HCL 1 or JSON.
func (c *cliConfig) read(content []byte) error {
	var config struct {
		Credentials map[string]struct{ Token string }
	}
	err := hcl.Decode(&config, strings.TrimPrefix(string(content), "\ufeff"))
	for host, block := range config.Credentials {
		c.add(host, block.Token)
	}
	return err
}

// netrcLogin returns the user's login for an archive's host, or nil.
func (f *Fetcher) netrcLogin(u *url.URL) *url.Userinfo {
	for _, host := range []string{u.Host, u.Hostname()} {
		// A default login would go to any host that a tree names.
		if machine := findMachine(cmp.Or(f.env("NETRC"), f.netrcInHome()), host); machine != nil && !machine.IsDefault() {
			return url.UserPassword(machine.Login, machine.Password)
		}
	}
	return nil
}

// netrcInHome returns the file that git reads, whatever NETRC says. It is "" if the user has no home.
func (f *Fetcher) netrcInHome() string {
	switch {
	case f.home() == "":
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(f.home(), "_netrc")
	}
	return filepath.Join(f.home(), ".netrc")
}

// findMachine returns a host's entry in a netrc file, or else the default one, or nil.
func findMachine(path, host string) *netrc.Machine {
	logins, err := netrc.ParseFile(path)
	if err != nil {
		return nil
	}
	return logins.FindMachine(host)
}
