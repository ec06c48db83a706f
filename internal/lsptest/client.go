// Package lsptest is a client for tests and benchmarks of the language server.
package lsptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"tglint/internal/lint"
	"tglint/internal/lsp"
	"tglint/internal/source"
	"tglint/internal/testtree"
)

// Position is a place in a document.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Diagnostic is what tests look at in one.
type Diagnostic struct {
	Range              struct{ Start, End Position }
	Code, Message      string
	RelatedInformation []json.RawMessage
}

type message struct {
	ID            *int
	Method        string
	Result, Error json.RawMessage
	Params        struct {
		URI         string
		Version     int
		Diagnostics []Diagnostic
		Message     string
		Coverage
	}
}

// Coverage is what the notification tglint/coverage holds, but for its URI.
type Coverage struct {
	Reads, Checked, Remote int
	Text                   string
	Failed                 bool
}

// Client talks to a server in the same process.
type Client struct {
	// Diagnostics is what an editor would show, by path within the tree.
	Diagnostics map[string][]Diagnostic
	// Coverage holds the latest of each folder, by URI.
	Coverage map[string]Coverage
	PopUps   []string

	t        testing.TB
	dir      string
	to       io.Writer
	messages chan message
	texts    map[string]string
	versions map[string]int
	sent     int
}

// Start serves a tree until the test ends, to a client that declares no capabilities.
func Start(t testing.TB, dir string) *Client {
	t.Helper()
	c := Connect(t, dir, nil)
	c.Initialize(`"capabilities": {}`)
	return c
}

// Initialize sends the first request, with some more members of its parameters.
func (c *Client) Initialize(members string) string {
	return c.Request("initialize", fmt.Sprintf(`{"rootUri": %q, %s}`, c.URI("."), members))
}

// InitializeFolders opens some folders of the tree, and asks for their coverage.
func (c *Client) InitializeFolders(folders ...string) {
	var listed []string
	for _, folder := range folders {
		listed = append(listed, fmt.Sprintf(`{"uri": %q}`, c.URI(folder)))
	}
	c.Request("initialize", `{"workspaceFolders": [`+strings.Join(listed, ", ")+`], "initializationOptions": {"coverage": true}}`)
}

// Connect starts a server with some environment variables, and leaves it to the test to initialize it.
func Connect(t testing.TB, dir string, env map[string]string) *Client {
	t.Helper()
	return ConnectWith(t, dir, lint.Options{Env: testtree.Env(env)})
}

// ConnectWith is Connect with what the flags of the server say.
func ConnectWith(t testing.TB, dir string, options lint.Options) *Client {
	t.Helper()
	serverIn, to := io.Pipe()
	from, serverOut := io.Pipe()
	c := &Client{
		Diagnostics: map[string][]Diagnostic{}, Coverage: map[string]Coverage{}, t: t, dir: dir, to: to,
		messages: make(chan message, 10_000), texts: map[string]string{}, versions: map[string]int{},
	}
	clean := make(chan bool)
	go func() {
		ok := lsp.Serve(serverIn, serverOut, options, "test", 0)
		_ = serverOut.Close()
		clean <- ok
	}()
	go func() {
		defer close(c.messages)
		for reader := bufio.NewReader(from); ; {
			var m message
			if (jsonrpc2.VSCodeObjectCodec{}).ReadObject(reader, &m) != nil {
				return
			}
			c.messages <- m
		}
	}()
	t.Cleanup(func() {
		c.Request("shutdown", "null")
		c.Notify("exit", "null")
		testtree.Equal(t, <-clean, true)
		_ = to.Close()
	})
	return c
}

// URI names a file of the tree.
func (c *Client) URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(source.Join(c.dir, path)), "/")}).String()
}

// PathOf returns the file that a URI names.
func PathOf(uri string) string {
	path, _ := url.PathUnescape(strings.TrimPrefix(uri, "file://"))
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, "/")
	}
	return filepath.FromSlash(path)
}

// Raw sends bytes as they are.
func (c *Client) Raw(text string) {
	_, err := io.WriteString(c.to, text)
	testtree.Must(c.t, err)
}

// Send frames a message.
func (c *Client) Send(body string) {
	c.Raw(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body))
}

// Notify sends a notification.
func (c *Client) Notify(method, params string) {
	c.Send(fmt.Sprintf(`{"jsonrpc": "2.0", "method": %q, "params": %s}`, method, params))
}

func (c *Client) next() message {
	m, open := <-c.messages
	if !open {
		c.t.Fatal("the server has stopped")
	}
	switch m.Method {
	case "textDocument/publishDiagnostics":
		c.Diagnostics[source.Relative(c.dir, PathOf(m.Params.URI))] = m.Params.Diagnostics
	case "tglint/coverage":
		c.Coverage[m.Params.URI] = m.Params.Coverage
	case "window/showMessage":
		// After a crash, the message that a test waits for may never come.
		if c.PopUps = append(c.PopUps, m.Params.Message); strings.Contains(m.Params.Message, "this is a bug") {
			c.t.Fatal(m.Params.Message)
		}
	}
	return m
}

// Request returns the result, or the error, as JSON.
func (c *Client) Request(method, params string) string {
	c.sent++
	c.Send(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, c.sent, method, params))
	for {
		if m := c.next(); m.ID != nil && *m.ID == c.sent {
			return string(m.Result) + string(m.Error)
		}
	}
}

// Type opens or changes a document, without waiting for the server.
func (c *Client) Type(path, text string) {
	quoted, _ := json.Marshal(text)
	c.sent++
	document := fmt.Sprintf(`"uri": %q, "version": %d`, c.URI(path), c.sent)
	if _, open := c.texts[path]; open {
		c.Notify("textDocument/didChange", fmt.Sprintf(`{"textDocument": {%s}, "contentChanges": [{"text": %s}]}`, document, quoted))
	} else {
		c.Notify("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {%s, "text": %s}}`, document, quoted))
	}
	c.texts[path], c.versions[path] = text, c.sent
}

// Edit is Type, and then waits for the diagnostics of that version, which the server sends last.
// For a module of many units, it sends them first too.
func (c *Client) Edit(path, text string) {
	c.Type(path, text)
	c.Until(func(version int) bool { return version == c.versions[path] })
}

// FinishRound waits for the coverage that ends a round of diagnostics. The client must have asked for it.
func (c *Client) FinishRound() {
	clear(c.Coverage)
	c.Until(func(int) bool { return len(c.Coverage) > 0 })
}

// Until takes in messages until done, which is given the version in the latest, is satisfied.
func (c *Client) Until(done func(version int) bool) {
	for m := c.next(); !done(m.Params.Version); {
		m = c.next()
	}
}

// Close closes a document.
func (c *Client) Close(path string) {
	delete(c.texts, path)
	c.Notify("textDocument/didClose", fmt.Sprintf(`{"textDocument": {"uri": %q}}`, c.URI(path)))
}

// At asks about the place just after the first occurrence of some text. It may be given more members of the parameters.
func (c *Client) At(method, path, after string, members ...string) string {
	before, _, found := strings.Cut(c.texts[path], after)
	if !found {
		c.t.Fatalf("%q is not in %s", after, path)
	}
	lines := strings.Split(before+after, "\n")
	at, _ := json.Marshal(Position{len(lines) - 1, len(utf16.Encode([]rune(lines[len(lines)-1])))})
	place := fmt.Sprintf(`"textDocument": {"uri": %q}, "position": %s, "range": {"start": %[2]s, "end": %[2]s}`, c.URI(path), at)
	return c.Request("textDocument/"+method, "{"+strings.Join(append([]string{place}, members...), ", ")+"}")
}
