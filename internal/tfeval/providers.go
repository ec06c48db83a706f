package tfeval

import "strings"

// This file holds all that tglint knows of providers, since it has no schemas.

// factSource says where a row comes from.
type factSource string

const (
	// documented is the page of the type, or of the provider, in the provider's documentation.
	documented factSource = "the provider's documentation"
	// measuredOnAWS is a plan with OpenTofu 1.11.5 and the AWS provider 6.46.0.
	measuredOnAWS factSource = "a plan with hashicorp/aws 6.46.0"
	// measuredOnTofu is a plan with OpenTofu 1.11.5 and Terraform 1.15.5.
	measuredOnTofu factSource = "a plan with no provider"
)

// typeFacts is what is known of one type of resource, and of the data source of the same name.
// Each list is a string of names with spaces between them.
type typeFacts struct {
	// identifiers are the attributes, besides id and arn, that are surely text and never empty.
	identifiers names
	// sensitive are the attributes that the provider marks as sensitive.
	sensitive names
	// reads are the arguments that name a file or a folder which the provider opens, and writes those that name a file which it creates.
	reads, writes names
	// computed are the attributes, besides those of its provider, that are unknown until a new resource is applied.
	computed names
	// lookedUpBy are the arguments by which the data source finds what the resource creates. All of them must be equal.
	lookedUpBy names
	// needsServer is set if the provider asks its server in order to plan a new resource.
	needsServer bool
	source      factSource
}

var resourceTypes = map[string]typeFacts{
	"archive_file":                      {reads: "source_dir source_file", writes: "output_path", source: documented},
	"aws_caller_identity":               {identifiers: "account_id", source: documented},
	"aws_cloudwatch_log_group":          {lookedUpBy: "name", source: documented},
	"aws_db_instance":                   {sensitive: "password", computed: "address endpoint", source: documented},
	"aws_dynamodb_table":                {lookedUpBy: "name", source: documented},
	"aws_ecr_repository":                {computed: "repository_url", lookedUpBy: "name", source: documented},
	"aws_eip":                           {computed: "public_ip allocation_id", source: documented},
	"aws_eks_cluster":                   {computed: "endpoint", lookedUpBy: "name", source: measuredOnAWS},
	"aws_iam_access_key":                {sensitive: "secret ses_smtp_password_v4", source: documented},
	"aws_iam_policy":                    {lookedUpBy: "name", source: documented},
	"aws_iam_role":                      {computed: "unique_id", lookedUpBy: "name", source: measuredOnAWS},
	"aws_instance":                      {computed: "private_ip public_ip", source: documented},
	"aws_kms_alias":                     {lookedUpBy: "name", source: documented},
	"aws_kms_key":                       {computed: "key_id", source: documented},
	"aws_lambda_function":               {reads: "filename", computed: "invoke_arn qualified_arn", lookedUpBy: "function_name", source: documented},
	"aws_lambda_layer_version":          {reads: "filename", source: documented},
	"aws_lb":                            {computed: "dns_name zone_id", lookedUpBy: "name", source: documented},
	"aws_partition":                     {identifiers: "partition dns_suffix", source: documented},
	"aws_rds_cluster":                   {sensitive: "master_password", computed: "endpoint reader_endpoint", source: documented},
	"aws_region":                        {identifiers: "name region", source: documented},
	"aws_route53_zone":                  {computed: "zone_id", source: documented},
	"aws_s3_bucket":                     {lookedUpBy: "bucket", source: measuredOnAWS},
	"aws_s3_bucket_object":              {reads: "source", source: documented},
	"aws_s3_object":                     {reads: "source", source: documented},
	"aws_secretsmanager_secret":         {lookedUpBy: "name", source: measuredOnAWS},
	"aws_secretsmanager_secret_version": {sensitive: "secret_string", source: documented},
	"aws_sns_topic":                     {lookedUpBy: "name", source: documented},
	"aws_sqs_queue":                     {computed: "url", lookedUpBy: "name", source: documented},
	"aws_ssm_parameter":                 {sensitive: "value", lookedUpBy: "name", source: measuredOnAWS},
	"aws_vpc":                           {computed: "default_route_table_id default_security_group_id main_route_table_id", source: documented},
	"azurerm_key_vault":                 {computed: "vault_uri", lookedUpBy: "name", source: documented},
	"azurerm_kubernetes_cluster":        {computed: "kube_config kube_admin_config kube_config_raw fqdn", lookedUpBy: "name resource_group_name", source: documented},
	"azurerm_resource_group":            {lookedUpBy: "name", source: documented},
	"azurerm_storage_account":           {lookedUpBy: "name", source: documented},
	"azurerm_storage_blob":              {reads: "source", source: documented},
	"azurerm_subnet":                    {lookedUpBy: "name virtual_network_name resource_group_name", source: documented},
	"azurerm_user_assigned_identity":    {computed: "principal_id client_id", lookedUpBy: "name resource_group_name", source: documented},
	"azurerm_virtual_network":           {lookedUpBy: "name resource_group_name", source: documented},
	"digitalocean_kubernetes_cluster":   {computed: "endpoint kube_config", lookedUpBy: "name", source: documented},
	"google_compute_network":            {lookedUpBy: "name", source: documented},
	"google_container_cluster":          {computed: "endpoint", lookedUpBy: "name", source: documented},
	"google_project":                    {computed: "number", source: documented},
	"google_storage_bucket":             {lookedUpBy: "name", source: documented},
	"google_storage_bucket_object":      {reads: "source", source: documented},
	"hcp_vault_cluster":                 {computed: "vault_public_endpoint_url vault_private_endpoint_url", source: documented},
	"helm_release":                      {reads: "chart", source: documented},
	"kubernetes_manifest":               {needsServer: true, source: documented},
	"kustomization_build":               {reads: "path", source: documented},
	"local_file":                        {reads: "source", writes: "filename", source: documented},
	"local_sensitive_file":              {writes: "filename", source: documented},
	"random_id":                         {computed: "hex dec b64_url b64_std", source: documented},
	"random_integer":                    {computed: "result", source: documented},
	"random_password":                   {sensitive: "result bcrypt_hash", computed: "result", source: documented},
	"random_shuffle":                    {computed: "result", source: documented},
	"random_string":                     {computed: "result", source: documented},
	"random_uuid":                       {computed: "result", source: documented},
	"template_dir":                      {reads: "source_dir", source: documented},
	"tls_private_key":                   {sensitive: "private_key_pem private_key_openssh private_key_pem_pkcs8", computed: "private_key_pem public_key_pem public_key_openssh", source: documented},
}

// providerFacts is what holds for all the types of one provider.
type providerFacts struct {
	// computed are the attributes that are unknown until a new resource is applied, unless its block sets them.
	// A provider can fill any other computed attribute at plan.
	computed names
	// server are the settings that say where its server is. Its data sources ask that server.
	server names
	// configFile are the settings that name a file which it loads when it starts.
	configFile names
	source     factSource
}

var providers = map[string]providerFacts{
	"aws":          {computed: "id arn", source: measuredOnAWS},
	"azuread":      {computed: "id object_id", source: documented},
	"azurerm":      {computed: "id", source: documented},
	"cloudflare":   {computed: "id", source: documented},
	"digitalocean": {computed: "id", source: documented},
	"github":       {computed: "id", source: documented},
	"google":       {computed: "id self_link", source: documented},
	"hcloud":       {computed: "id", source: documented},
	"kubectl":      {configFile: "config_path", source: documented},
	"kubernetes":   {server: "host", configFile: "config_path", source: documented},
	"null":         {computed: "id", source: documented},
	"oci":          {computed: "id", source: documented},
	"postgresql":   {server: "host", source: documented},
	"random":       {computed: "id", source: documented},
	"terraform":    {computed: "id", source: measuredOnTofu},
	"vault":        {server: "address", source: documented},
}

// offlineDataSources ask no server, although their provider has one.
const offlineDataSources names = "vault_policy_document"

// chartAPIGroups lists the API groups whose kinds a Helm chart installs. The source of each row is the chart's own CRDs.
var chartAPIGroups = map[string]names{
	"argo-cd":                      "argoproj.io",
	"aws-load-balancer-controller": "elbv2.k8s.aws",
	"cert-manager":                 "cert-manager.io",
	"external-secrets":             "external-secrets.io",
	"karpenter":                    "karpenter.sh karpenter.k8s.aws",
	"keda":                         "keda.sh",
	"kube-prometheus-stack":        "monitoring.coreos.com",
	"kyverno":                      "kyverno.io",
	"metallb":                      "metallb.io",
	"traefik":                      "traefik.io",
}

// names is a list with spaces between its items.
type names string

func (n names) list() []string { return strings.Fields(string(n)) }

// providerName returns the provider that a type belongs to by default.
func providerName(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}
