// Package archive reads the zip and tar files that a module's source may be.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Visit takes one entry, whose name is not checked. The content of a symlink is its target.
type Visit func(name string, mode fs.FileMode, content io.Reader) error

// Walk visits each entry of an archive in a format such as "tar.gz". It reads no more than maxBytes of a tar stream.
func Walk(packed *io.SectionReader, format string, maxBytes int64, visit Visit) (err error) {
	if format == "zip" {
		err = walkZip(packed, visit)
	} else {
		err = walkTar(packed, format, maxBytes, visit)
	}
	if err != nil {
		return fmt.Errorf("cannot unpack it as %s: %w", format, err)
	}
	return nil
}

func walkZip(packed *io.SectionReader, visit Visit) error {
	archive, err := zip.NewReader(packed, packed.Size())
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(file.Name, file.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func walkTar(packed io.Reader, format string, maxBytes int64, visit Visit) error {
	stream, err := decompress(bufio.NewReader(packed), format)
	if err != nil {
		return err
	}
	stream = io.LimitReader(stream, maxBytes)
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return checkTrailer(stream)
		case err != nil || header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeSymlink:
			err = visit(header.Name, fs.ModeSymlink, strings.NewReader(header.Linkname))
		case header.Typeflag == tar.TypeLink:
			// A hard link's target starts at the top of the archive.
			err = visit(header.Name, fs.ModeSymlink, strings.NewReader(pathToTop(header.Name)+header.Linkname))
		default:
			err = visit(header.Name, header.FileInfo().Mode(), archive)
		}
		if err != nil {
			return err
		}
	}
}

// checkTrailer reads on past the last entry, since a compressed stream ends with its checksum.
func checkTrailer(stream io.Reader) error {
	_, err := io.Copy(io.Discard, stream)
	if errors.Is(err, gzip.ErrHeader) {
		return nil // The checksum was right, and padding follows it, as bsdtar writes to a pipe.
	}
	return err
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
