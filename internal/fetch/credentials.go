package fetch

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bgentry/go-netrc/netrc"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	svchost "github.com/hashicorp/terraform-svchost"
)

const tokenPrefix = "TF_TOKEN_"

// cliConfig holds the tokens that OpenTofu and Terraform would find, by host.
type cliConfig struct{ tokens map[svchost.Hostname]string }

func (c *cliConfig) add(host, token string) {
	if name, err := svchost.ForComparison(svchost.ForDisplay(host)); err == nil && token != "" {
		c.tokens[name] = token
	}
}

// token returns a registry's token, or "". Terragrunt looks a host up without its port, and OpenTofu with it.
func (f *Fetcher) token(host string, mayUseCatchAll bool) (string, error) {
	config, err := f.cliConfig()
	if err != nil {
		return "", err
	}
	withPort, _ := svchost.ForComparison(host)
	bare, _ := svchost.ForComparison((&url.URL{Host: host}).Hostname())
	token := cmp.Or(config.tokens[withPort], config.tokens[bare])
	if token == "" && mayUseCatchAll {
		token = f.env("TG_TF_REGISTRY_TOKEN")
	}
	return strings.TrimSpace(token), nil
}

func tokenVariable(host string) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace((&url.URL{Host: host}).Hostname())
}

func (f *Fetcher) readCLIConfig() (*cliConfig, error) {
	config := &cliConfig{tokens: map[svchost.Hostname]string{}}
	for _, path := range f.cliConfigFiles() {
		if content, err := os.ReadFile(path); err == nil && !config.read(path, content) {
			// A parser's message could quote a token.
			return nil, fmt.Errorf("cannot read the tokens in %s: its syntax is wrong", path)
		}
	}
	for _, entry := range f.Environ {
		name, token, _ := strings.Cut(entry, "=")
		if host, ok := strings.CutPrefix(name, tokenPrefix); ok {
			config.add(strings.NewReplacer("__", "-", "_", ".").Replace(host), token)
		}
	}
	return config, nil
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

// read takes the credentials blocks of a file, and reports whether it could.
func (c *cliConfig) read(path string, content []byte) bool {
	text := strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff"))
	file, problems := hclsyntax.ParseConfig([]byte(text), path, hcl.InitialPos)
	if strings.HasPrefix(text, "{") {
		file, problems = json.Parse([]byte(text), path)
	}
	var config struct {
		Credentials []struct {
			Host  string   `hcl:"host,label"`
			Token string   `hcl:"token,optional"`
			Rest  hcl.Body `hcl:",remain"`
		} `hcl:"credentials,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	_ = gohcl.DecodeBody(file.Body, nil, &config) // These files are in the looser HCL 1, so what can be read counts.
	for _, block := range config.Credentials {
		c.add(block.Host, block.Token)
	}
	return !problems.HasErrors() || len(config.Credentials) > 0 || !strings.Contains(text, "credentials")
}

// netrcLogin returns the user's login for an archive's host, or nil.
func (f *Fetcher) netrcLogin(u *url.URL) *url.Userinfo {
	name := ".netrc"
	if runtime.GOOS == "windows" {
		name = "_netrc"
	}
	if f.home() == "" && f.env("NETRC") == "" {
		return nil
	}
	logins, err := netrc.ParseFile(cmp.Or(f.env("NETRC"), filepath.Join(f.home(), name)))
	if err != nil {
		return nil
	}
	for _, host := range []string{u.Host, u.Hostname()} {
		// A default login would go to any host that a tree names.
		if machine := logins.FindMachine(host); machine != nil && !machine.IsDefault() {
			return url.UserPassword(machine.Login, machine.Password)
		}
	}
	return nil
}
