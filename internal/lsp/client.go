package lsp

import (
	"encoding/json"
	"slices"
	"strings"
)

// client is what the editor has said of itself.
type client struct {
	folders                          []folder
	hoverFormat, documentationFormat string
	wantsCoverage                    bool
	// isBesideTerraformLS is set if another server checks the open .tf files.
	isBesideTerraformLS bool
}

// folder is one that the editor has open. Its URI may lead to dir through a symlink.
type folder struct{ uri, dir string }

type initializeResult struct {
	Capabilities json.RawMessage   `json:"capabilities"`
	ServerInfo   map[string]string `json:"serverInfo"`
}

func (s *server) initialize(params initializeParams) initializeResult {
	// Whatever does not fit in these two is ignored.
	var options struct{ Coverage, BesideTerraformLS bool }
	var able clientCapabilities
	_ = json.Unmarshal(params.InitializationOptions, &options)
	_ = json.Unmarshal(params.Capabilities, &able)
	s.client = &client{
		hoverFormat:         preferred(able.TextDocument.Hover.ContentFormat),
		documentationFormat: preferred(able.TextDocument.Completion.CompletionItem.DocumentationFormat),
		wantsCoverage:       options.Coverage,
		isBesideTerraformLS: options.BesideTerraformLS,
	}
	for _, open := range append(params.WorkspaceFolders, struct{ URI string }{params.RootURI}) {
		if dir, ok := s.fileOf(open.URI); ok {
			s.client.folders = append(s.client.folders, folder{open.URI, dir.path})
		}
	}
	s.watch(params.ProcessID)
	answer := capabilities
	if !able.TextDocument.Rename.PrepareSupport {
		answer = strings.Replace(answer, renameOptions, "true", 1)
	}
	return initializeResult{json.RawMessage(answer), map[string]string{"name": "tglint", "version": s.version}}
}

// preferred picks from a client's formats, which it lists in its order of preference.
func preferred(formats []string) string {
	if i := slices.IndexFunc(formats, func(format string) bool { return format == markdown || format == plainText }); i >= 0 {
		return formats[i]
	}
	return plainText
}

func (s *server) watch(process int) {
	if process > 0 {
		s.processes = append(s.processes, process)
	}
}

func (s *server) hasLostClient() bool {
	return slices.ContainsFunc(s.processes, func(process int) bool { return !isAlive(process) })
}
