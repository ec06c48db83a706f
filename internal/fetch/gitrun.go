package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// gitSettings keep git from prompting, from running hooks, and from getting more than it is asked for.
var gitSettings = []string{
	"credential.interactive=false", "core.fsmonitor=false", "protocol.ext.allow=never", "protocol.fd.allow=never",
	"gc.auto=0", "maintenance.auto=false", "fetch.recurseSubmodules=false", "fetch.writeCommitGraph=false",
	"fetch.unpackLimit=1", "transfer.bundleURI=false",
}

var gitVariables = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "DISPLAY=", "GCM_INTERACTIVE=never", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C",
}

// repositoryVariable matches what git sets for a hook. It would point our git at the user's repository.
var repositoryVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|` +
	`NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|DEFAULT_HASH|TRACE\w*|CURL_VERBOSE)=`)

// repository is a bare repository in the scratch directory. Nothing is ever checked out of it, so no filter runs.
type repository struct {
	*Fetcher
	dir                 string
	settings, variables []string
}

// fromVariable starts a setting whose value is in an environment variable.
const fromVariable = "--config-env="

func (f *Fetcher) gitEnviron() []string {
	return append(slices.DeleteFunc(slices.Clone(f.Environ), repositoryVariable.MatchString), gitVariables...)
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	line := []string{"--git-dir", r.dir}
	// Ours come last, so that no file which the remote's settings include can undo them.
	for _, setting := range slices.Concat(r.settings, gitSettings, []string{"core.hooksPath=" + filepath.Join(r.dir, "no-hooks")}) {
		if strings.HasPrefix(setting, fromVariable) {
			line = append(line, setting)
		} else {
			line = append(line, "-c", setting)
		}
	}
	cmd := exec.CommandContext(ctx, "git", append(line, args...)...)
	cmd.Dir, cmd.WaitDelay = r.dir, time.Second
	cmd.Env = append(r.gitEnviron(), r.variables...)
	detach(cmd)
	return cmd
}

var errNoGit = errors.New("git is not on the PATH")

// maxGitOutput bounds a list of refs or of files.
const maxGitOutput = 128 << 20

// run returns what git prints. It stops a git that falls silent, or fills the repository beyond the limit.
func (r repository) run(ctx context.Context, args ...string) (string, error) {
	ctx, alive, stop := r.watch(ctx)
	defer stop(nil)
	go r.watchSize(ctx, alive, stop)
	stdout, stderr := &output{alive: alive, stop: stop}, &output{alive: alive, stop: stop}
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errNoGit
	// An SSH master connection may outlive git, and keep its pipes open.
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.text.String(), context.Cause(ctx)
	}
	return "", cmp.Or(context.Cause(ctx), gitError(stderr.text.String(), err))
}

func (r repository) watchSize(ctx context.Context, alive func(), stop context.CancelCauseFunc) {
	for before := int64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(200 * time.Millisecond):
		}
		if size := sizeOf(r.dir); size > r.Limits.Bytes {
			stop(r.Limits.tooLarge())
		} else if size != before {
			before = size
			alive()
		}
	}
}

func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// output keeps what git prints, up to a bound.
type output struct {
	text  bytes.Buffer
	alive func()
	stop  context.CancelCauseFunc
}

func (o *output) Write(data []byte) (int, error) {
	if o.alive(); o.text.Len() > maxGitOutput {
		o.stop(errors.New("git prints too much"))
		return 0, io.ErrShortWrite
	}
	return o.text.Write(data)
}

var (
	gitTransient = regexp.MustCompile(`(?i)(error:|HTTP) (408|429|5\d\d)|early EOF|unexpected disconnect|connection reset|transfer closed|empty reply|RPC failed; curl`)
	gitNoLogin   = regexp.MustCompile(`could not read (Username|Password)|unable to get password`)
	gitComplaint = regexp.MustCompile(`(?m)^(?:fatal: |error: |ERROR: )(.+)|^(ssh: .+|.*Permission denied.*|Host key verification failed.*)`)
)

// gitError picks the cause from all that git has said.
func gitError(stderr string, exit error) error {
	if gitNoLogin.MatchString(stderr) {
		return errors.New("the repository is private or not there, and git has no credentials for it")
	}
	err := exit
	if match := gitComplaint.FindStringSubmatch(strings.ReplaceAll(stderr, "\r", "\n")); match != nil {
		err = errors.New(strings.TrimSpace(match[1] + match[2]))
	}
	if gitTransient.MatchString(stderr) {
		return transientError{error: err}
	}
	return err
}
