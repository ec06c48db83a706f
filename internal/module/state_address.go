package module

import (
	"strings"

	"tglint/internal/eval"
	"tglint/internal/partial"
)

// addressSettings are those that pick a backend's state. A dot leads into an object.
// Without one of the required ones, the address is completed on the command line or by the environment.
var addressSettings = map[string]struct{ required, optional string }{
	"local":      {"path", "workspace_dir"},
	"s3":         {"bucket key", "workspace_key_prefix endpoint endpoints.s3"},
	"gcs":        {"bucket", "prefix storage_custom_endpoint"},
	"azurerm":    {"storage_account_name container_name key", "environment metadata_host"},
	"http":       {"address", ""},
	"consul":     {"path", "address datacenter"},
	"pg":         {"conn_str", "schema_name table_name"},
	"kubernetes": {"secret_suffix", "namespace host config_path config_context config_context_cluster"},
	"oss":        {"bucket", "prefix key endpoint"},
	"cos":        {"bucket", "prefix key"},
	"oci":        {"namespace bucket", "key workspace_key_prefix"},
	"remote":     {"organization workspaces.name", "hostname"},
}

// stateAddress returns a text that is equal for two backends with one state, or "" if the settings do not tell.
func stateAddress(backendType string, config eval.Value) (string, eval.Provenance) {
	settings, isKnown := addressSettings[backendType]
	if !isKnown || !config.Raw.IsKnown() {
		return "", eval.Provenance{}
	}
	parts, provenance := []string{backendType}, config.OwnProvenance()
	required := strings.Fields(settings.required)
	for i, name := range append(required, strings.Fields(settings.optional)...) {
		v := settingAt(config, name)
		provenance = provenance.Join(v.Provenance())
		switch {
		case !v.Raw.IsNull() && v.PartialString() != "":
			parts = append(parts, name+"="+v.PartialString())
		case i < len(required):
			return "", eval.Provenance{}
		}
	}
	return strings.Join(parts, "\n"), provenance
}

func settingAt(config eval.Value, path string) eval.Value {
	for name := range strings.SplitSeq(path, ".") {
		inner, isSet := config.Attribute(name)
		if !isSet && !config.Raw.IsKnown() {
			return eval.String(partial.Unknown)
		} else if !isSet {
			return eval.Null
		}
		config = inner
	}
	return config
}

// addressSetting names the setting that should tell one unit's state from another's.
func addressSetting(backendType string) string {
	required := strings.Fields(addressSettings[backendType].required)
	if len(required) == 0 {
		return "key"
	}
	name, _, _ := strings.Cut(required[len(required)-1], ".")
	return name
}
