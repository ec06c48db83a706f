package tfeval

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"tglint/internal/backend"
	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/partial"
)

// Backend is where a state is kept. Each text may hold a partial.Unknown.
type Backend struct {
	Type string
	// Container is the bucket, or the account and container. Key is the object's name, or the local path.
	Container, Key string
	// Span is the setting that gives Key.
	Span      diag.Span
	Endpoints []Endpoint
	// Config holds the settings that pick the state.
	Config backend.Config
}

// Endpoint is a host that a backend connects to.
type Endpoint struct {
	Setting, Host string
	Span          diag.Span
	Secret        bool
}

var endpointSettings = []string{
	"endpoint", "endpoints", "dynamodb_endpoint", "sts_endpoint", "iam_endpoint", "storage_custom_endpoint", "metadata_host",
	"address", "lock_address", "unlock_address", "host", "hostname", "conn_str",
}

// NewBackend reads the settings of a backend. spanOf says where one of them is written.
func NewBackend(backendType string, config eval.Value, spanOf func(setting string) diag.Span) Backend {
	setting := func(name string) string {
		if v, ok := config.Attribute(name); ok {
			return v.PartialString()
		}
		return partial.Unknown
	}
	b := Backend{Type: backendType, Key: partial.Unknown}
	b.Config = backend.Config{Type: backendType, Settings: BackendSettings(backendType, config)}
	switch backendType {
	case "local":
		b.Key, b.Span = setting("path"), spanOf("path")
	case "s3":
		b.Container, b.Key, b.Span = setting("bucket"), setting("key"), spanOf("key")
	case "gcs":
		b.Container, b.Key, b.Span = setting("bucket"), strings.Trim(setting("prefix"), "/"), spanOf("prefix")
	case "azurerm":
		b.Container, b.Key, b.Span = setting("storage_account_name")+"/"+setting("container_name"), setting("key"), spanOf("key")
	default:
		b.Span = spanOf(backend.KeySetting(backendType))
	}
	if b.Key != "" && partial.IsKnown(b.Key) {
		b.Key = path.Clean(b.Key)
	}
	for _, name := range endpointSettings {
		if v, ok := config.Attribute(name); ok {
			b.addEndpoint(name, v, spanOf(name))
			for _, service := range v.Keys() {
				nested, _ := v.Attribute(service)
				b.addEndpoint(name+"."+service, nested, spanOf(name))
			}
		}
	}
	return b
}

// BackendSettings picks, from the arguments of a backend, those that decide its state's address.
func BackendSettings(backendType string, config eval.Value) map[string]backend.Setting {
	settings := map[string]backend.Setting{}
	for _, name := range backend.SettingNames(backendType) {
		if v := settingAt(config, name); !v.IsNull() {
			settings[name] = BackendSetting(v.With(config.OwnProvenance()))
		}
	}
	return settings
}

// BackendSetting turns a string, or a list of them, into a setting.
func BackendSetting(v eval.Value) backend.Setting {
	text := v.PartialString()
	if texts, isList := v.AsStrings(); isList {
		text = strings.Join(texts, ", ")
	}
	return backend.Setting{Text: text, Secret: v.Provenance().Has(eval.Secret), Varies: v.Provenance().Has(eval.Changeable)}
}

// settingAt follows a path such as workspaces.name.
func settingAt(config eval.Value, path string) eval.Value {
	for name := range strings.SplitSeq(path, ".") {
		// A nested block is a list of one object.
		if blocks, _ := config.Elements(); len(blocks) == 1 {
			config = blocks[0]
		}
		inner, isSet := config.Attribute(name)
		if !isSet && !config.IsKnown() {
			return eval.Unknown(config.OwnProvenance())
		} else if !isSet {
			return eval.Null
		}
		config = inner
	}
	return config
}

func (b *Backend) addEndpoint(setting string, v eval.Value, at diag.Span) {
	text := v.PartialString()
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	if parsed, err := url.Parse(strings.ReplaceAll(text, ":"+partial.Unknown, "")); err == nil && !strings.Contains(cmp.Or(parsed.Hostname(), partial.Unknown), partial.Unknown) {
		b.Endpoints = append(b.Endpoints, Endpoint{setting, parsed.Hostname(), at, v.Provenance().Has(eval.Secret)})
	}
}

// backend returns the module's backend or cloud block, or nil.
func (m *moduleInstance) backend() *Backend {
	block := m.Backend()
	if block == nil {
		return nil
	}
	return new(NewBackend(cmp.Or(block.Label(), block.Type), m.scope().body(block, nil), func(name string) diag.Span {
		if a := block.Attribute(name); a != nil {
			return m.Locate(a.Range)
		}
		return m.Locate(cmp.Or(block.Block(name), block).Header)
	}))
}
