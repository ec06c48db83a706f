package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/net/html"

	"tglint/internal/modsource"
)

const pointerHeader = "X-Terraform-Get"

var relativePointer = regexp.MustCompile(`^\.{0,2}/`)

// fromPage gets the source that a web page names, in a header or a meta tag.
func (f *Fetcher) fromPage(ctx context.Context, r request, address string, t *tree) (modsource.Record, error) {
	p, err := f.getPage(ctx, address, "")
	if err != nil {
		return modsource.Record{}, err
	}
	location := cmp.Or(p.header.Get(pointerHeader), metaPointer(p.body))
	if location == "" {
		return modsource.Record{}, errors.New("it names no archive and points at no source; a repository needs git:: in front")
	}
	record, err := f.follow(ctx, r, p.url, location, t)
	record.Moves = true
	return record, err
}

func metaPointer(page []byte) string {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		tag, attributes := tokens.Token(), map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if tag.Data == "meta" && attributes["name"] == "terraform-get" {
			return attributes["content"]
		}
	}
	return ""
}

// follow gets the source that a server points at. That passes every check that the first one did.
func (f *Fetcher) follow(ctx context.Context, from request, base *url.URL, location string, t *tree) (modsource.Record, error) {
	if relative, err := url.Parse(location); err == nil && relativePointer.MatchString(location) {
		location = base.ResolveReference(relative).String()
	}
	a := modsource.Parse(location)
	switch {
	case !a.IsRemote() || a.IsOnDisk():
		return modsource.Record{}, errors.New("the server points at a path on this machine")
	case from.hops == maxHops:
		return modsource.Record{}, errors.New("its servers point at each other without end")
	}
	record, err := f.download(ctx, request{Address: a, hops: from.hops + 1}, t)
	if err == nil {
		record.Subdir, err = t.find(filepath.Join(record.Subdir, a.Subdir))
	}
	if err != nil {
		return record, fmt.Errorf("it is kept at %s: %w", a, f.withoutCredentials(err, a))
	}
	return record, nil
}

// find returns the one directory that a pattern such as */modules/vpc matches.
func (t *tree) find(pattern string) (string, error) {
	if pattern == "" {
		return "", nil
	}
	if filepath.IsLocal(pattern) {
		if matches, _ := fs.Glob(os.DirFS(t.dir), filepath.ToSlash(pattern)); len(matches) == 1 {
			return matches[0], nil
		}
	}
	return "", fmt.Errorf("the download has no single directory %s", pattern)
}
