package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"

	"tglint/internal/modsource"
)

var (
	fullCommit  = regexp.MustCompile(`^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)
	shortCommit = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)
	// noShallowFetch is said by servers that give only whole histories, or only what a ref names.
	noShallowFetch = regexp.MustCompile(`does not support shallow|unadvertised object|not our ref`)
)

// fromGit gets the files of one ref. Git is only ever given a name that the server has listed, or hexadecimal digits.
func (f *Fetcher) fromGit(ctx context.Context, r request, t *tree) (modsource.Record, error) {
	remote, err := f.openRemote(ctx, r.Address)
	if err != nil {
		return modsource.Record{}, err
	}
	name := remote.fullName(r.Ref)
	if fullCommit.MatchString(r.Ref) {
		name = ""
	}
	record := modsource.Record{Resolved: remote.refs[name], Moves: name != "" && !strings.HasPrefix(name, "refs/tags/")}
	switch {
	case name == "HEAD" && record.Resolved == "":
		return record, errors.New("the repository has no default branch")
	case name == "" && !shortCommit.MatchString(r.Ref):
		return record, fmt.Errorf("the repository has no branch or tag %q", r.Ref)
	case name != "" && record.Resolved == r.held:
		return record, nil
	}

	const wanted = "refs/wanted"
	var repo repository
	revision, needsHistory := wanted, name == "" && !fullCommit.MatchString(r.Ref)
	if !needsHistory {
		repo, err = f.fetchInto(ctx, remote, "--depth=1", "--", remote.url, cmp.Or(name, r.Ref)+":"+wanted)
		defer func(dir string) { _ = os.RemoveAll(dir) }(repo.dir)
		needsHistory = err != nil && noShallowFetch.MatchString(err.Error())
	}
	if needsHistory {
		repo, err = f.wholeHistory(ctx, remote)
		revision = cmp.Or(record.Resolved, r.Ref)
	}
	if err != nil {
		return record, err
	}
	commit, err := repo.run(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if err != nil {
		return record, fmt.Errorf("the repository has no branch, tag or commit %q", r.Ref)
	}
	record.Resolved = strings.TrimSpace(commit)
	submodules, err := repo.export(ctx, record.Resolved, r.dir, t)
	if err != nil {
		return record, err
	}
	return record, repo.addSubmodules(ctx, r, record.Resolved, submodules, t)
}

// isCommit reports whether a ref is a commit's own name, whole or abbreviated.
func isCommit(ref, commit string) bool {
	return shortCommit.MatchString(ref) && strings.HasPrefix(commit, strings.ToLower(ref))
}

// wholeHistory serves what no shallow fetch can name, such as an abbreviated commit. It is downloaded once for all of them.
func (f *Fetcher) wholeHistory(ctx context.Context, r *remote) (repository, error) {
	r.historyOnce.Do(func() {
		r.history.value, r.history.err = f.fetchInto(ctx, r, "--update-shallow", "--", r.url, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
	})
	return r.history.value, r.history.err
}

// fetchInto runs `git fetch` in a new repository.
func (f *Fetcher) fetchInto(ctx context.Context, r *remote, args ...string) (repository, error) {
	dir, err := f.tempDir()
	repo := repository{f, dir, r.settings, r.variables}
	if err != nil {
		return repo, err
	}
	create := []string{"init", "--quiet", "--bare", "--template="}
	if r.usesSHA256() {
		create = append(create, "--object-format=sha256")
	}
	if _, err := repo.run(ctx, create...); err != nil {
		return repo, err
	}
	return repo, f.retry(ctx, func() error {
		_, err := repo.run(ctx, append([]string{"fetch", "--progress", "--no-tags"}, args...)...)
		return err
	})
}

// blob is a file or a symlink in a commit.
type blob struct {
	id, name string
	isLink   bool
}

// export writes a commit's files to a directory of the tree just as they are stored, and returns its submodules.
// A file in LFS stays a pointer.
func (r repository) export(ctx context.Context, commit, dir string, t *tree) (submodules []gitlink, err error) {
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var blobs []blob
	for line := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		switch fields := strings.Fields(about); {
		case len(fields) != 3:
		case fields[1] == "blob":
			blobs = append(blobs, blob{id: fields[2], name: path.Join(dir, name), isLink: fields[0] == "120000"})
		case fields[1] == "commit":
			submodules = append(submodules, gitlink{path: name, commit: fields[2]})
		}
	}
	return submodules, r.exportBlobs(ctx, blobs, t)
}

func (r repository) exportBlobs(ctx context.Context, blobs []blob, t *tree) error {
	var ids strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err = writeBlobs(bufio.NewReader(pipe), blobs, t); err != nil {
		cancel()
	}
	return cmp.Or(err, cmd.Wait())
}

// writeBlobs reads the output of `git cat-file`: for each blob a line with its size, its content, and a line break.
func writeBlobs(stream *bufio.Reader, blobs []blob, t *tree) error {
	for _, b := range blobs {
		content := &io.LimitedReader{R: stream}
		if _, err := fmt.Fscanf(stream, "%d\n", &content.N); err != nil {
			return fmt.Errorf("git cannot read %s: %w", b.name, err)
		}
		add := t.addFile
		if b.isLink {
			add = t.addLink
		}
		if err := add(b.name, content); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, stream, content.N+1); err != nil {
			return fmt.Errorf("git cannot read %s: %w", b.name, err)
		}
	}
	return nil
}
