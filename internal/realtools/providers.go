//go:build real || bench

package realtools

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"tglint/internal/testtree"
)

const (
	mockHost, mockPort = "127.0.0.1", "5000"
	// providerSeconds is the timeout of a run with providers. Each start of the AWS provider takes seven of CPU.
	providerSeconds = 1200
)

// UseProviders gives OpenTofu the providers of `tools/install --providers`.
func (tg *Terragrunt) UseProviders() {
	t, mirror := tg.t, tg.t.TempDir()
	t.Helper()
	// They are packaged under Terraform's registry, and OpenTofu asks for its own.
	Run(t, mirror, "cp", "-rs", filepath.Join(Bin(t, "providers"), "..", "plugins", "registry.terraform.io"), "registry.opentofu.org")
	testtree.Write(t, mirror, testtree.Files{"tofurc": fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror)})
	tg.Env, tg.seconds = append(tg.Env, "TF_CLI_CONFIG_FILE="+filepath.Join(mirror, "tofurc")), providerSeconds
}

// UseMockOfAWS starts a new, empty moto, and points the AWS provider at it. It must be called InPrivateNetwork.
func (tg *Terragrunt) UseMockOfAWS() {
	t, address := tg.t, net.JoinHostPort(mockHost, mockPort)
	t.Helper()
	if !isInPrivateNetwork() {
		t.Fatal("the mock of AWS needs a private network")
	}
	server := exec.CommandContext(t.Context(), filepath.Join(Bin(t, "providers"), "moto_server"), "-H", mockHost, "-p", mockPort)
	server.Env = []string{"HOME=" + t.TempDir()}
	testtree.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	awaitServer(t, address)
	tg.Env = append(tg.Env, "AWS_ENDPOINT_URL=http://"+address, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_REGION=us-east-1")
}

func awaitServer(t testing.TB, address string) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			testtree.Must(t, connection.Close())
			return
		}
	}
	t.Fatalf("nothing answers at %s", address)
}
