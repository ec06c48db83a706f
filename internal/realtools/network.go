//go:build real || bench

package realtools

import (
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"tglint/internal/testtree"
)

const privateNetworkVariable = "TGLINT_PRIVATE_NETWORK"

// InPrivateNetwork runs a test's body in a network namespace that has only loopback.
// Terragrunt then shares that namespace, and so reaches the servers that the body starts and nothing else.
func InPrivateNetwork(t *testing.T, body func()) {
	t.Helper()
	if os.Getenv(privateNetworkVariable) != "" {
		testtree.Equal(t, isInPrivateNetwork(), true)
		raiseLoopback(t)
		body()
		return
	}
	self, err := os.Executable()
	testtree.Must(t, err)
	args := []string{"-n", self, "-test.v", "-test.run", "^" + t.Name() + "$"}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	cmd := Command(t, ".", "unshare", args...)
	cmd.Env = append(cmd.Env, privateNetworkVariable+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
}

// isInPrivateNetwork does not trust the variable alone.
func isInPrivateNetwork() bool {
	devices, err := net.Interfaces()
	for _, device := range devices {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			return false
		}
	}
	return err == nil && os.Getenv(privateNetworkVariable) != ""
}

func raiseLoopback(t *testing.T) {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	testtree.Must(t, err)
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	testtree.Must(t, err)
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	testtree.Must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}
