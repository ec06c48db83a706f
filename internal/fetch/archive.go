package fetch

import (
	"context"
	"crypto"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tglint/internal/archive"
	"tglint/internal/modsource"
	"tglint/internal/partial"
)

// pinned matches the version or commit by which an archive's address promises not to change.
var pinned = regexp.MustCompile(`\d+\.\d+|\bv\d+\b|[0-9a-f]{12}`)

// fromHTTP gets an archive, or else the source that a page points at.
func (f *Fetcher) fromHTTP(ctx context.Context, r request, t *tree) (record modsource.Record, err error) {
	u, err := url.Parse(r.URL)
	if err != nil {
		return record, errors.New("it is not a valid address")
	}
	// The rest keeps its order and spelling, which a signature may cover.
	parameters := slices.DeleteFunc(strings.Split(r.Query(), "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return name == "" || name == "archive" || name == "checksum" || !partial.IsKnown(parameter)
	})
	if r.Format() == "" {
		parameters = append(parameters, "terraform-get=1")
	}
	if u.RawQuery, u.User = strings.Join(parameters, "&"), login(r.Address); u.User == nil {
		u.User = f.netrcLogin(u)
	}
	if r.Format() == "" {
		return f.fromPage(ctx, r, u.String(), t)
	}

	dir, err := f.tempDir()
	if err != nil {
		return record, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "archive")
	if err := f.get(ctx, u.String(), "", func(response *http.Response) error { return f.save(response.Body, path) }); err != nil {
		return record, err
	}
	if err := f.verify(ctx, path, u, r.Parameter("checksum")); err != nil {
		return record, err
	}
	record.Moves = r.Parameter("checksum") == "" && !pinned.MatchString(u.Path+"?"+r.Parameter("version")+"&"+r.Parameter("ref"))
	if record.Resolved, err = digest(path, crypto.SHA256); err != nil || record.Resolved == r.held {
		return record, err
	}
	return record, unpack(ctx, path, r.Format(), t)
}

func (f *Fetcher) save(body io.Reader, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	n, err := io.Copy(file, io.LimitReader(body, f.Limits.Bytes+1))
	if n > f.Limits.Bytes {
		err = f.Limits.tooLarge()
	}
	return errors.Join(err, file.Close())
}

func unpack(ctx context.Context, path, format string, t *tree) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// The bound on the stream also holds for the entries that are skipped.
	return archive.Walk(io.NewSectionReader(file, 0, info.Size()), format, 2*t.limits.Bytes, func(name string, mode fs.FileMode, content io.Reader) error {
		return errors.Join(ctx.Err(), t.add(name, mode, content))
	})
}
