package backend

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"tglint/internal/partial"
)

func locatePG(c Config) Address {
	connection := parseConnection(c.get("conn_str", "PG_CONN_STR"))
	parameter := func(name, variable string) string { return cmp.Or(connection[name], c.Env[variable].Text) }
	server := strings.ToLower(parameter("host", "PGHOST"))
	if port := parameter("port", "PGPORT"); server != "" && port != "" {
		server += ":" + port
	}
	schema := cmp.Or(c.get("schema_name", "PG_SCHEMA_NAME"), "terraform_remote_state")
	table := cmp.Or(c.get("table_name", "PG_TABLE_NAME"), "states")
	return Address{
		Backend: "pg",
		Service: strings.TrimSuffix(server, ":5432"),
		// A connection that names no database uses the one named after its user.
		Container: cmp.Or(parameter("dbname", "PGDATABASE"), parameter("user", "PGUSER")),
		Key:       schema + "." + table + "/" + c.workspace(),
	}
}

var keywordParameter = regexp.MustCompile(`(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(\S*))`)

// parseConnection reads either form of a connection string: postgres://host/db, or host=… dbname=….
func parseConnection(text string) map[string]string {
	if strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://") {
		return parseConnectionURL(text)
	}
	parameters := map[string]string{}
	for _, match := range keywordParameter.FindAllStringSubmatch(text, -1) {
		parameters[match[1]] = match[2] + match[3]
	}
	// What is no parameter is a computed part, which may name the server.
	if rest := strings.TrimSpace(keywordParameter.ReplaceAllString(text, "")); rest != "" && parameters["host"] == "" {
		parameters["host"] = hostOf(rest)
		parameters["dbname"] = cmp.Or(parameters["dbname"], parameters["host"])
	}
	return parameters
}

func parseConnectionURL(text string) map[string]string {
	u := parseURL(text)
	parameters := map[string]string{"host": u.host, "dbname": strings.TrimPrefix(u.path, "/"), "user": u.user}
	if u.path == "" && partial.EndsUnknown(u.host) {
		parameters["dbname"] = partial.Unknown
	}
	query, _ := url.ParseQuery(u.query) // A parameter that does not parse is left out.
	for name := range query {
		parameters[name] = query.Get(name)
	}
	return parameters
}
