package fetch

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func unpack(ctx context.Context, path, format string, t *tree) (err error) {
	if format == "zip" {
		err = unzip(ctx, path, t)
	} else {
		err = untar(ctx, path, format, t)
	}
	if err != nil {
		return fmt.Errorf("cannot unpack it as %s: %w", format, err)
	}
	return nil
}

func unzip(ctx context.Context, path string, t *tree) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(ctx.Err(), t.add(file.Name, file.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func untar(ctx context.Context, path, format string, t *tree) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	stream, err := decompress(bufio.NewReader(file), format)
	if err != nil {
		return err
	}
	// The bound on the stream also holds for the entries that are skipped.
	archive := tar.NewReader(io.LimitReader(stream, 2*t.limits.Bytes))
	for ctx.Err() == nil {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil || header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeSymlink:
			err = t.addLink(header.Name, strings.NewReader(header.Linkname))
		case header.Typeflag == tar.TypeLink:
			// A hard link's target starts at the top of the archive.
			err = t.addLink(header.Name, strings.NewReader(pathToTop(header.Name)+header.Linkname))
		default:
			err = t.add(header.Name, header.FileInfo().Mode(), archive)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func pathToTop(name string) string {
	return strings.Repeat("../", strings.Count(strings.TrimPrefix(name, "./"), "/"))
}

func decompress(stream io.Reader, format string) (io.Reader, error) {
	switch format {
	case "tar":
		return stream, nil
	case "tar.gz", "tgz":
		return gzip.NewReader(stream)
	case "tar.bz2", "tbz2":
		return bzip2.NewReader(stream), nil
	case "tar.xz", "txz":
		return xz.NewReader(stream)
	case "tar.zst", "tzst":
		return zstd.NewReader(stream, zstd.WithDecoderConcurrency(1))
	}
	return nil, errors.New("that is no format of an archive")
}

// add takes an archive's entry, unless it is a device or the like.
func (t *tree) add(name string, mode fs.FileMode, content io.Reader) error {
	switch mode.Type() {
	case 0:
		return t.addFile(name, content)
	case fs.ModeDir:
		return t.addDir(name)
	case fs.ModeSymlink:
		return t.addLink(name, content)
	}
	return nil
}
