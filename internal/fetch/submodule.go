package fetch

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"tglint/internal/modsource"
)

// gitlink is the commit at which a repository pins a submodule.
type gitlink struct{ path, commit string }

// submodule is a section of .gitmodules.
type submodule struct{ url, update string }

// addSubmodules gets a commit's submodules, as `git submodule update --init --recursive` does.
// One that cannot be had stays an empty directory, since the module that a unit uses may not need it.
func (r repository) addSubmodules(ctx context.Context, parent request, commit string, links []gitlink, t *tree) error {
	if len(links) == 0 {
		return nil
	}
	declared := r.submodules(ctx, commit)
	for _, link := range links {
		dir := path.Join(parent.dir, link.path)
		if err := t.addDir(dir); err != nil {
			return err
		}
		module := declared[link.path]
		if module.url == "" || module.update == "none" {
			continue
		}
		child := request{Address: parent.Submodule(module.url, link.commit), dir: dir, hops: parent.hops + 1}
		countBefore := t.files
		err := r.fromSubmodule(ctx, parent, child, t)
		if err == nil {
			continue
		}
		err = fmt.Errorf("its submodule %s: %w", dir, r.withoutCredentials(err, child.Address))
		if isHalfWritten := t.files != countBefore; isHalfWritten || ctx.Err() != nil {
			return err
		}
		t.leftOut = append(t.leftOut, err)
	}
	return nil
}

func (f *Fetcher) fromSubmodule(ctx context.Context, parent, child request, t *tree) error {
	switch {
	case child.Kind != modsource.Git:
		return errors.New("it is not the address of a repository")
	case child.IsOnDisk() && !parent.IsOnDisk():
		return errors.New("it is a path on this machine")
	case child.hops > maxHops:
		return fmt.Errorf("it lies more than %d levels deep", maxHops)
	}
	_, err := f.fromGit(ctx, child, t)
	return err
}

// submodules reads a commit's .gitmodules, by path. The file may be missing.
func (r repository) submodules(ctx context.Context, commit string) map[string]submodule {
	listing, _ := r.run(ctx, "config", "--no-includes", "--blob", commit+":.gitmodules", "--list", "-z")
	values := map[string]string{}
	for entry := range strings.SplitSeq(listing, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		values[key] = value
	}
	byPath := map[string]submodule{}
	for key, dir := range values {
		if section, isPath := strings.CutSuffix(key, ".path"); isPath && strings.HasPrefix(section, "submodule.") {
			byPath[path.Clean(dir)] = submodule{url: values[section+".url"], update: values[section+".update"]}
		}
	}
	return byPath
}
