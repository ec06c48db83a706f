package lsp

import "encoding/json"

// The parts of the Language Server Protocol that tglint speaks.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type initializeParams struct {
	ProcessID        int
	RootURI          string
	WorkspaceFolders []struct{ URI string }
	// InitializationOptions may hold anything, such as the [] that Lua makes of an empty table.
	InitializationOptions json.RawMessage
	Capabilities          json.RawMessage
}

// clientCapabilities are those that tglint heeds.
type clientCapabilities struct {
	TextDocument struct {
		Hover      struct{ ContentFormat []string }
		Rename     struct{ PrepareSupport bool }
		Completion struct {
			CompletionItem struct{ DocumentationFormat []string }
		}
	}
}

// Error codes beyond those of JSON-RPC.
const (
	codeNotInitialized = -32002
	codeRequestFailed  = -32803
)

// documentParams serves every message about one document.
type documentParams struct {
	TextDocument struct {
		URI     string
		Version int
		Text    string
	}
	ContentChanges []struct {
		Range *textRange
		Text  string
	}
	Position position
	Range    textRange
	NewName  string
	// Unit is the URI of one that tglint/units has listed.
	Unit    string
	Context struct {
		Only               []string
		IncludeDeclaration bool
	}
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type diagnostic struct {
	Range    textRange            `json:"range"`
	Severity int                  `json:"severity"`
	Code     string               `json:"code,omitempty"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

// Types of message.
const (
	errorMessage   = 1
	warningMessage = 2
)

type messageParams struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

// Kinds of completion item.
const (
	fieldItem    = 5
	moduleItem   = 9
	propertyItem = 10
	folderItem   = 19
)

// Kinds of markup.
const (
	markdown  = "markdown"
	plainText = "plaintext"
)

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type completionItem struct {
	Label         string         `json:"label"`
	Kind          int            `json:"kind"`
	Detail        string         `json:"detail,omitempty"`
	Documentation *markupContent `json:"documentation,omitempty"`
	SortText      string         `json:"sortText,omitempty"`
	FilterText    string         `json:"filterText,omitempty"`
	TextEdit      textEdit       `json:"textEdit"`
}

type hoverResult struct {
	Contents markupContent `json:"contents"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type prepareRenameResult struct {
	Range       textRange `json:"range"`
	Placeholder string    `json:"placeholder"`
}

const quickFix = "quickfix"

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Edit        workspaceEdit `json:"edit"`
}

// renameOptions may be sent only to a client that can prepare a rename.
const renameOptions = `{"prepareProvider": true}`

const capabilities = `{
	"positionEncoding": "utf-16",
	"textDocumentSync": {"openClose": true, "change": 1, "save": {}},
	"completionProvider": {"triggerCharacters": [".", "\"", "/"]},
	"hoverProvider": true,
	"definitionProvider": true,
	"referencesProvider": true,
	"renameProvider": ` + renameOptions + `,
	"codeActionProvider": {"codeActionKinds": ["quickfix"]}
}`
