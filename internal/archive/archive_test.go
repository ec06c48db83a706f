package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"strings"
	"testing"
)

var code = strings.Repeat("# a line\n", 500)

func tarGz(t *testing.T) []byte {
	t.Helper()
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	headerErr := w.WriteHeader(&tar.Header{Name: "main.tf", Mode: 0o644, Size: int64(len(code))})
	_, writeErr := io.WriteString(w, code)
	linkErr := w.WriteHeader(&tar.Header{Name: "link.tf", Typeflag: tar.TypeSymlink, Linkname: "main.tf"})
	if err := errors.Join(headerErr, writeErr, linkErr, w.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func unpack(packed []byte, format string, maxBytes int64) (map[string]string, error) {
	files := map[string]string{}
	section := io.NewSectionReader(bytes.NewReader(packed), 0, int64(len(packed)))
	return files, Walk(section, format, maxBytes, func(name string, _ fs.FileMode, content io.Reader) error {
		read, err := io.ReadAll(content)
		files[name] = string(read)
		return err
	})
}

func TestTarGivesFilesAndLinkTargets(t *testing.T) {
	files, err := unpack(tarGz(t), "tar.gz", 1<<20)
	if err != nil || !maps.Equal(files, map[string]string{"main.tf": code, "link.tf": "main.tf"}) {
		t.Errorf("got %.20q, %v", files, err)
	}
}

func TestZip(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	file, err := w.Create("vpc/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(file, code)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	if files, err := unpack(packed.Bytes(), "zip", 1<<20); err != nil || files["vpc/main.tf"] != code {
		t.Errorf("got %.20q, %v", files, err)
	}
}

func TestBadArchivesFail(t *testing.T) {
	if _, err := unpack(tarGz(t), "tar.gz", 1000); err == nil {
		t.Error("an archive over the limit was read")
	}
	for _, format := range []string{"zip", "tar.gz", "rar"} {
		if _, err := unpack([]byte("<html>Not found</html>"), format, 1<<20); err == nil {
			t.Errorf("a web page passed for %s", format)
		}
	}
}
