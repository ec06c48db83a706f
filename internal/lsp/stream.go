package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"tglint/internal/limit"
)

// stream frames messages. Unlike jsonrpc2's own, it outlives a malformed one.
type stream struct {
	in    *bufio.Reader
	out   io.Writer
	mutex sync.Mutex
	// ended is closed when the input is. The connection stays open for the replies still due.
	ended, closed chan struct{}
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReader(in), out: out, ended: make(chan struct{}), closed: make(chan struct{})}
}

func (s *stream) WriteObject(message any) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

func (s *stream) ReadObject(into any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			close(s.ended)
			<-s.closed
			return io.EOF
		}
		var request jsonrpc2.Request
		// The server asks the client nothing, so only requests and notifications are due.
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) && json.Unmarshal(body, &request) == nil && json.Unmarshal(body, into) == nil {
			return nil
		}
		reply := `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the message is not JSON"}}`
		if json.Valid(body) {
			reply = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the message is not a request"}}`
		}
		_ = s.WriteObject(json.RawMessage(reply))
	}
}

// maxMessage leaves room for the largest file, escaped.
const maxMessage = 4 * limit.DataBytes

// readBody passes over whatever precedes a usable Content-Length header.
func (s *stream) readBody() ([]byte, error) {
	for length := -1; ; {
		line, err := s.in.ReadBytes('\n')
		if err != nil {
			return nil, err
		}
		if _, value, ok := bytes.Cut(bytes.ToLower(line), []byte("content-length:")); ok {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(value))); err != nil || length > maxMessage {
				length = -1
			}
		} else if len(bytes.TrimSpace(line)) == 0 && length >= 0 {
			body := make([]byte, length)
			_, err = io.ReadFull(s.in, body)
			return body, err
		}
	}
}

func (s *stream) Close() error {
	close(s.closed)
	return nil
}
