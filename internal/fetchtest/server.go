// Package fetchtest serves modules on loopback, for the tests of fetching.
package fetchtest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tglint/internal/testtree"
)

// Server is a TLS server that keeps a log.
type Server struct {
	*httptest.Server
	*http.ServeMux
	// Host has the port too. CertFile makes a client trust the server.
	Host, CertFile string

	lock     sync.Mutex
	requests []string
}

// NewServer starts a server with no routes.
func NewServer(t testing.TB) *Server {
	t.Helper()
	s := &Server{ServeMux: http.NewServeMux(), CertFile: filepath.Join(t.TempDir(), "cert.pem")}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		s.requests = append(s.requests, strings.TrimSpace(r.URL.RequestURI()+" "+r.Header.Get("Authorization")))
		s.lock.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	s.Host = strings.TrimPrefix(s.URL, "https://")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	testtree.Write(t, filepath.Dir(s.CertFile), testtree.Files{filepath.Base(s.CertFile): string(certificate)})
	return s
}

// Requests returns a line for each request since the last call: its path, and its authorization if it had one.
func (s *Server) Requests() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	log := strings.Join(s.requests, "\n")
	s.requests = nil
	return log
}

// File serves content at a path.
func (s *Server) File(path string, content []byte) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
}

// Registry serves one module, such as acme/vpc/aws, to those who have the token. Locations says where each version is kept.
func (s *Server) Registry(module, token string, locations map[string]string) {
	s.File("/.well-known/terraform.json", []byte(`{"modules.v1": "/api/"}`))
	s.HandleFunc("/api/"+module+"/", func(w http.ResponseWriter, r *http.Request) {
		version, isDownload := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/api/"+module+"/"), "/download")
		switch {
		case token != "" && r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case !isDownload:
			var list []map[string]string
			for version := range locations {
				list = append(list, map[string]string{"version": version})
			}
			versions, _ := json.Marshal(list)
			_, _ = fmt.Fprintf(w, `{"modules": [{"versions": %s}]}`, versions)
		case locations[version] == "":
			w.WriteHeader(http.StatusNotFound)
		default:
			w.Header().Set("X-Terraform-Get", locations[version])
			w.WriteHeader(http.StatusNoContent)
		}
	})
}

// Module is a module with one output.
func Module(output string) testtree.Files {
	return testtree.Files{"main.tf": fmt.Sprintf("output %q {\n  value = \"REAL-%s\"\n}\n", output, output)}
}

// LinkTo starts the content of a file that is to be a symlink.
const LinkTo = "-> "

// TarGz packs files.
func TarGz(t testing.TB, files testtree.Files) []byte {
	t.Helper()
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header, content := &tar.Header{Name: name, Mode: 0o755}, files[name]
		if target, isLink := strings.CutPrefix(content, LinkTo); isLink {
			header.Typeflag, header.Linkname, content = tar.TypeSymlink, target, ""
		}
		header.Size = int64(len(content))
		testtree.Must(t, archive.WriteHeader(header))
		_, err := io.WriteString(archive, content)
		testtree.Must(t, err)
	}
	testtree.Must(t, archive.Close())
	testtree.Must(t, compressed.Close())
	return packed.Bytes()
}

// Zip packs files.
func Zip(t testing.TB, files testtree.Files) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		file, err := archive.Create(name)
		testtree.Must(t, err)
		_, err = io.WriteString(file, content)
		testtree.Must(t, err)
	}
	testtree.Must(t, archive.Close())
	return packed.Bytes()
}
