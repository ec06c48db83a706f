package backend

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tglint/internal/partial"
)

const (
	defaultStateFile = "terraform.tfstate"
	googleStorage    = "storage.googleapis.com"
	azurePublic      = "public"
)

var remoteSettings = []string{"hostname", "organization", "workspaces.name", "workspaces.prefix"}

var backends = map[string]struct {
	locate     func(Config) Address
	keySetting string
	settings   []string
}{
	"azurerm":    {locateAzure, "key", []string{"storage_account_name", "container_name", "key", "environment", "metadata_host"}},
	"cloud":      {locateRemote, "workspaces", remoteSettings},
	"consul":     {locateConsul, "path", []string{"path", "address", "datacenter"}},
	"cos":        {locateCOS, "bucket", []string{"bucket", "prefix", "key", "region"}},
	"gcs":        {locateGCS, "prefix", []string{"bucket", "prefix", "storage_custom_endpoint"}},
	"http":       {locateHTTP, "address", []string{"address"}},
	"kubernetes": {locateKubernetes, "secret_suffix", []string{"secret_suffix", "namespace", "host", "config_path", "config_paths", "config_context", "config_context_cluster"}},
	"local":      {locateLocal, "path", []string{"path", "workspace_dir"}},
	"oci":        {locateOCI, "bucket", []string{"namespace", "bucket", "key", "workspace_key_prefix", "region"}},
	"oss":        {locateOSS, "bucket", []string{"bucket", "prefix", "key"}},
	"pg":         {locatePG, "conn_str", []string{"conn_str", "schema_name", "table_name"}},
	"remote":     {locateRemote, "workspaces", remoteSettings},
	"s3":         {locateS3, "key", []string{"bucket", "key", "workspace_key_prefix", "region", "endpoint", "endpoints.s3"}},
}

// required returns a key that init cannot do without. If the tree has none, the command line gives it.
func required(key string) string { return cmp.Or(key, partial.Unknown) }

func locateLocal(c Config) Address {
	file := c.get("path")
	if !c.inDefaultWorkspace() {
		// Other workspaces ignore path.
		file = filepath.Join(cmp.Or(c.get("workspace_dir"), "terraform.tfstate.d"), c.workspace(), defaultStateFile)
	}
	switch {
	case filepath.IsAbs(file) || partial.StartsUnknown(file):
		return Address{Backend: "local", Key: filepath.Clean(file)}
	case file != "" && c.Dir != "":
		return Address{Backend: "local", Key: filepath.Join(c.Dir, file)}
	}
	return Address{}
}

func locateGCS(c Config) Address {
	bucket := c.get("bucket")
	endpoint := c.get("storage_custom_endpoint", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT")
	service := hostOf(endpoint)
	// Private Service Connect leads to the same buckets.
	if service == "" || strings.HasSuffix(service, ".googleapis.com") {
		service = googleStorage
	}
	key := path.Join(strings.TrimLeft(c.get("prefix"), "/"), c.workspace()+".tfstate")
	return Address{Backend: "gcs", Service: service, Container: bucket, Key: key, Incomplete: bucket == ""}
}

func locateAzure(c Config) Address {
	account, container, key := c.get("storage_account_name"), c.get("container_name"), c.get("key")
	a := Address{Backend: "azurerm", Key: required(key), Incomplete: account == "" || container == "" || key == ""}
	cloud := strings.ToLower(c.get("environment", "ARM_ENVIRONMENT"))
	a.Service = cmp.Or(hostOf(c.get("metadata_host", "ARM_METADATA_HOST")), cloud, azurePublic)
	if account != "" || container != "" {
		a.Container = required(account) + "/" + required(container)
	}
	if !c.inDefaultWorkspace() {
		a.Key += "env:" + c.workspace()
	}
	return a
}

func locateConsul(c Config) Address {
	key := c.get("path")
	a := Address{Backend: "consul", Container: c.get("datacenter"), Key: required(strings.TrimPrefix(key, "/")), Incomplete: key == ""}
	a.Service = hostOf(c.get("address", "CONSUL_HTTP_ADDR"))
	if !c.inDefaultWorkspace() {
		a.Key += "-env:" + c.workspace()
	}
	return a
}

func locateKubernetes(c Config) Address {
	suffix := c.get("secret_suffix")
	kubeconfig := cmp.Or(c.get("config_path", "KUBE_CONFIG_PATH"), c.get("config_paths", "KUBE_CONFIG_PATHS"))
	cluster := cmp.Or(c.get("config_context_cluster", "KUBE_CTX_CLUSTER"), c.get("config_context", "KUBE_CTX"))
	// Two kubeconfig files can each have a context of one name.
	inKubeconfig := strings.Join(slices.DeleteFunc([]string{cluster, kubeconfig}, func(s string) bool { return s == "" }), " in ")
	return Address{
		Backend:    "kubernetes",
		Service:    cmp.Or(hostOf(c.get("host", "KUBE_HOST")), inKubeconfig),
		Container:  cmp.Or(c.get("namespace", "KUBE_NAMESPACE"), "default"),
		Key:        "tfstate-" + c.workspace() + "-" + required(suffix),
		Incomplete: suffix == "",
	}
}

// locateHTTP ignores the workspace, since this backend has none.
func locateHTTP(c Config) Address {
	address := c.get("address", "TF_HTTP_ADDRESS")
	if address == "" {
		return Address{Backend: "http", Key: partial.Unknown, Incomplete: true}
	}
	u := parseURL(address)
	a := Address{Backend: "http", Service: u.host, Key: cmp.Or(u.path, "/")}
	if u.path == "" && partial.EndsUnknown(u.host) {
		a.Service, a.Key = "", u.host
	}
	if query := u.publicQuery(); query != "" {
		a.Key += "?" + query
	}
	return a
}

func locateOSS(c Config) Address {
	prefix := strings.TrimPrefix(strings.Trim(cmp.Or(c.get("prefix"), "env:"), "/"), "./")
	return Address{Backend: "oss", Container: c.get("bucket"), Key: c.keyBelow(prefix), Incomplete: c.get("bucket") == ""}
}

func locateCOS(c Config) Address {
	region := c.get("region", "TENCENTCLOUD_REGION")
	return Address{Backend: "cos", Service: region, Container: c.get("bucket"), Key: c.keyBelow(c.get("prefix")), Incomplete: c.get("bucket") == ""}
}

// keyBelow names an object of the oss and cos backends.
func (c Config) keyBelow(prefix string) string {
	if !c.inDefaultWorkspace() {
		prefix = path.Join(prefix, c.workspace())
	}
	return path.Join(prefix, cmp.Or(c.get("key"), defaultStateFile))
}

func locateOCI(c Config) Address {
	namespace, bucket := c.get("namespace"), c.get("bucket")
	a := Address{Backend: "oci", Service: c.get("region"), Key: cmp.Or(c.get("key"), defaultStateFile), Incomplete: namespace == "" || bucket == ""}
	if namespace != "" || bucket != "" {
		a.Container = required(namespace) + "/" + required(bucket)
	}
	if !c.inDefaultWorkspace() {
		a.Key = path.Join(cmp.Or(c.get("workspace_key_prefix"), "tf-state-env"), c.workspace(), a.Key)
	}
	return a
}

// locateRemote covers the remote backend and the cloud block. A project only groups workspaces, and tags only select them.
func locateRemote(c Config) Address {
	host, organization := c.get("hostname"), c.get("organization")
	if c.Type == "cloud" {
		host, organization = c.get("hostname", "TF_CLOUD_HOSTNAME"), c.get("organization", "TF_CLOUD_ORGANIZATION")
	}
	a := Address{Backend: "remote", Service: cmp.Or(hostOf(host), "app.terraform.io"), Container: organization, Key: c.get("workspaces.name")}
	if a.Key != "" {
		return a
	}
	prefix := c.get("workspaces.prefix")
	if c.inDefaultWorkspace() {
		// There is no default workspace here, so whoever runs the unit selects one.
		a.Key, a.Incomplete = prefix+partial.Unknown, true
	} else {
		a.Key = prefix + strings.TrimPrefix(c.workspace(), prefix)
	}
	return a
}
