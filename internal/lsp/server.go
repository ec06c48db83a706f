// Package lsp is the language server. It drives the same sessions as the command line.
package lsp

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"tglint/internal/lint"
	"tglint/internal/report"
	"tglint/internal/source"
	"tglint/internal/tgconfig"
)

// pollInterval is how often the disk is looked at. Not every editor watches files for its servers.
const pollInterval = 2 * time.Second

const bugPrefix = "this is a bug in tglint, please report it: "

// server does all of its work on one goroutine. The connection's own only queues messages.
type server struct {
	conn    *jsonrpc2.Conn
	options lint.Options
	version string
	// disk tells the stored letter case of a path.
	disk source.Backend

	queue   chan *jsonrpc2.Request
	mutex   sync.Mutex
	abandon context.CancelFunc

	// client is nil until it has sent initialize.
	client *client
	// processes are those of the client. The server ends with any of them.
	processes []int
	// documents are by the path that was opened, and uses counts the messages about them.
	documents map[string]*document
	uses      int
	// buffers holds the text that the trees see in place of each file.
	buffers map[string][]byte
	// workspaces are by directory, and remoteFiles by the path of the copy.
	workspaces     map[string]*workspace
	areFoldersOpen bool
	remoteFiles    map[string]remoteFile
	// published holds a digest of what the editor shows for each URI.
	published map[string]string
	// owesDiagnostics is set if they may have to be sent although no tree has changed.
	owesDiagnostics bool
	complaints      map[string]bool
	shutDown        bool
}

func newServer(options lint.Options, version string, disk source.Backend) *server {
	return &server{
		options: options, version: version, disk: disk, queue: make(chan *jsonrpc2.Request, 1024), abandon: func() {},
		documents: map[string]*document{}, workspaces: map[string]*workspace{}, complaints: map[string]bool{},
		buffers: map[string][]byte{}, remoteFiles: map[string]remoteFile{}, published: map[string]string{},
	}
}

// Serve speaks the protocol until the client exits, hangs up or dies, and reports whether it asked for a shutdown first.
// clientProcess is the id of the client's process, or 0.
func Serve(in io.Reader, out io.Writer, options lint.Options, version string, clientProcess int) bool {
	s := newServer(options, version, source.Disk{})
	s.watch(clientProcess)
	stream := newStream(in, out)
	s.conn = jsonrpc2.NewConn(context.Background(), stream, s, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	defer func() { _ = s.conn.Close() }()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case request := <-s.queue:
			if request.Method == "exit" {
				return s.shutDown
			}
			s.protect(request, func() { s.answer(request) })
		case <-poll.C:
			if s.hasLostClient() {
				return s.shutDown
			}
			s.protect(nil, s.refresh)
		case <-stream.ended:
			if len(s.queue) == 0 {
				return s.shutDown
			}
		}
		if len(s.queue) == 0 && !s.shutDown {
			s.protect(nil, func() { s.publishAll(s.untilNextEdit()) })
		}
	}
}

// Handle implements jsonrpc2.Handler.
func (s *server) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.queue <- request
	if request.Method == "textDocument/didChange" {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.abandon()
	}
}

// untilNextEdit returns a context that a newer edit cancels.
func (s *server) untilNextEdit() context.Context {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.abandon()
	ctx, cancel := context.WithCancel(context.Background())
	s.abandon = cancel
	return ctx
}

func (s *server) protect(request *jsonrpc2.Request, work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			message := bugPrefix + tgconfig.DescribePanic(cause)
			s.complain(message)
			s.refuse(request, jsonrpc2.CodeInternalError, message)
		}
	}()
	work()
}

// complain shows a message, once.
func (s *server) complain(message string) {
	if !s.complaints[message] {
		s.complaints[message] = true
		s.show(errorMessage, message)
	}
}

func (s *server) show(kind int, message string) {
	_ = s.conn.Notify(context.Background(), "window/showMessage", messageParams{kind, "tglint: " + report.Plain(message)})
}

func (s *server) refuse(request *jsonrpc2.Request, code int64, message string) {
	if request != nil && !request.Notif {
		_ = s.conn.ReplyWithError(context.Background(), request.ID, &jsonrpc2.Error{Code: code, Message: message})
	}
}

// serve decodes a message's parameters for a method, and sends the result if one is due.
func serve[P, R any](s *server, request *jsonrpc2.Request, method func(P) R) {
	serveOrRefuse(s, request, func(params P) (R, error) { return method(params), nil })
}

// serveOrRefuse is serve for a method that may fail, with a reason that the user is shown.
func serveOrRefuse[P, R any](s *server, request *jsonrpc2.Request, method func(P) (R, error)) {
	var params P
	if request.Params != nil && json.Unmarshal(*request.Params, &params) != nil {
		s.refuse(request, jsonrpc2.CodeInvalidParams, "the parameters do not fit "+request.Method)
	} else if result, err := method(params); err != nil {
		s.refuse(request, codeRequestFailed, report.Plain(err.Error()))
	} else if !request.Notif {
		_ = s.conn.Reply(context.Background(), request.ID, result)
	}
}

// nothing is the result of a notification, and null in a reply.
type nothing = *struct{}

func (s *server) answer(request *jsonrpc2.Request) {
	switch isFirst := request.Method == "initialize"; {
	case s.shutDown:
		s.refuse(request, jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case s.client == nil && (!isFirst || request.Notif):
		s.refuse(request, codeNotInitialized, "the server has not been initialized")
	case s.client != nil && isFirst:
		s.refuse(request, jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	default:
		s.dispatch(request)
	}
}

func (s *server) dispatch(request *jsonrpc2.Request) {
	switch strings.TrimPrefix(request.Method, "textDocument/") {
	case "initialize":
		serve(s, request, s.initialize)
	case "shutdown":
		s.publishAll(context.Background())
		serve(s, request, func(json.RawMessage) nothing { s.shutDown = true; return nil })
	case "didOpen":
		serve(s, request, s.didOpen)
	case "didChange":
		serve(s, request, s.didChange)
	case "didClose":
		serve(s, request, s.didClose)
	case "didSave":
		serve(s, request, s.didSave)
	case "workspace/didChangeWatchedFiles", "workspace/didChangeConfiguration":
		s.refresh()
	case "completion":
		serve(s, request, s.complete)
	case "hover":
		serve(s, request, onRepairedText(s, s.hover))
	case "definition":
		serve(s, request, onRepairedText(s, s.define))
	case "references":
		serve(s, request, s.references)
	case "prepareRename":
		serveOrRefuse(s, request, s.prepareRename)
	case "rename":
		serveOrRefuse(s, request, s.rename)
	case "tglint/units":
		serveOrRefuse(s, request, s.units)
	case "tglint/explain":
		serveOrRefuse(s, request, s.explain)
	case "tglint/diff":
		serveOrRefuse(s, request, s.diff)
	case "codeAction":
		serve(s, request, s.codeActions)
	default:
		s.refuse(request, jsonrpc2.CodeMethodNotFound, "tglint does not serve "+request.Method)
	}
}
