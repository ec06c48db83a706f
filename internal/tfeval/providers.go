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
	// measuredOnTofu is a plan with OpenTofu 1.11.5, and no server.
	measuredOnTofu factSource = "a plan with OpenTofu 1.11.5"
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
	// In "a=b", the resource calls the argument b.
	lookedUpBy names
	// isTagged is set if the data source can also ask by tags.
	isTagged bool
	// within is the argument that holds the id of the object's parent, by which the data source can ask too.
	// isParent is set for the types that such an id belongs to.
	within   string
	isParent bool
	// finds is the type of the resource, if the data source has another name.
	finds string
	// ifAbsent is what the data source does if nothing matches. One that is lookedUpBy name fails unless this says otherwise.
	ifAbsent absence
	// uniqueIn is where no two objects have the same name.
	uniqueIn nameScope
	// needsServer is set if the provider asks its server in order to plan a new resource.
	needsServer bool
	source      factSource
}

type absence uint8

const (
	fails absence = iota + 1
	isEmpty
)

// nameScope is zero for a name that is unique in its region.
type nameScope uint8

const (
	// inAccount also stands for a subscription and a project.
	inAccount nameScope = iota + 1
	inWorld
)

var resourceTypes = map[string]typeFacts{
	"archive_file":                         {reads: "source_dir source_file", writes: "output_path", source: documented},
	"aws_acm_certificate":                  {lookedUpBy: "domain=domain_name", source: documented},
	"aws_api_gateway_rest_api":             {lookedUpBy: "name", source: documented},
	"aws_autoscaling_group":                {ifAbsent: fails, source: documented},
	"aws_caller_identity":                  {identifiers: "account_id", source: documented},
	"aws_cloudfront_cache_policy":          {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"aws_cloudfront_distribution":          {ifAbsent: fails, source: documented},
	"aws_cloudwatch_event_bus":             {lookedUpBy: "name", source: documented},
	"aws_cloudwatch_log_group":             {lookedUpBy: "name", source: documented},
	"aws_cognito_user_pool":                {ifAbsent: fails, source: documented},
	"aws_db_instance":                      {sensitive: "password", computed: "address endpoint", lookedUpBy: "db_instance_identifier=identifier", source: measuredOnAWS},
	"aws_db_subnet_group":                  {lookedUpBy: "name", source: documented},
	"aws_dynamodb_table":                   {lookedUpBy: "name", source: documented},
	"aws_ec2_transit_gateway":              {isTagged: true, ifAbsent: fails, source: documented},
	"aws_ecr_repository":                   {computed: "repository_url", lookedUpBy: "name", source: measuredOnAWS},
	"aws_ecs_cluster":                      {lookedUpBy: "cluster_name=name", source: documented},
	"aws_ecs_service":                      {ifAbsent: fails, source: documented},
	"aws_efs_file_system":                  {ifAbsent: fails, source: documented},
	"aws_eip":                              {computed: "public_ip allocation_id", source: measuredOnAWS},
	"aws_eks_cluster":                      {computed: "endpoint", lookedUpBy: "name", source: measuredOnAWS},
	"aws_elasticache_cluster":              {ifAbsent: fails, source: documented},
	"aws_iam_access_key":                   {sensitive: "secret ses_smtp_password_v4", source: documented},
	"aws_iam_group":                        {lookedUpBy: "group_name=name", uniqueIn: inAccount, source: documented},
	"aws_iam_instance_profile":             {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"aws_iam_openid_connect_provider":      {lookedUpBy: "url", uniqueIn: inAccount, source: documented},
	"aws_iam_policy":                       {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"aws_iam_role":                         {computed: "unique_id", lookedUpBy: "name", uniqueIn: inAccount, source: measuredOnAWS},
	"aws_iam_user":                         {lookedUpBy: "user_name=name", uniqueIn: inAccount, source: documented},
	"aws_instance":                         {computed: "private_ip public_ip", isTagged: true, ifAbsent: fails, source: measuredOnAWS},
	"aws_instances":                        {isTagged: true, finds: "aws_instance", ifAbsent: isEmpty, source: documented},
	"aws_kinesis_stream":                   {lookedUpBy: "name", source: documented},
	"aws_kms_alias":                        {lookedUpBy: "name", source: documented},
	"aws_kms_key":                          {computed: "key_id", lookedUpBy: "key_id=name", finds: "aws_kms_alias", source: measuredOnAWS},
	"aws_lambda_function":                  {reads: "filename", computed: "invoke_arn qualified_arn", lookedUpBy: "function_name", source: measuredOnAWS},
	"aws_lambda_layer_version":             {reads: "filename", lookedUpBy: "layer_name", source: documented},
	"aws_launch_template":                  {ifAbsent: fails, source: documented},
	"aws_lb":                               {computed: "dns_name zone_id", lookedUpBy: "name", source: measuredOnAWS},
	"aws_lb_listener":                      {ifAbsent: fails, source: documented},
	"aws_lb_target_group":                  {lookedUpBy: "name", source: documented},
	"aws_nat_gateway":                      {ifAbsent: fails, source: documented},
	"aws_partition":                        {identifiers: "partition dns_suffix", source: documented},
	"aws_rds_cluster":                      {sensitive: "master_password", computed: "endpoint reader_endpoint", lookedUpBy: "cluster_identifier", source: measuredOnAWS},
	"aws_region":                           {identifiers: "name region", source: documented},
	"aws_route53_zone":                     {computed: "zone_id name_servers", lookedUpBy: "name private_zone=vpc", uniqueIn: inAccount, source: measuredOnAWS},
	"aws_route_table":                      {isTagged: true, ifAbsent: fails, within: "vpc_id", source: documented},
	"aws_route_tables":                     {isTagged: true, finds: "aws_route_table", ifAbsent: isEmpty, within: "vpc_id", source: documented},
	"aws_s3_bucket":                        {lookedUpBy: "bucket", uniqueIn: inWorld, source: measuredOnAWS},
	"aws_s3_bucket_object":                 {reads: "source", source: documented},
	"aws_s3_object":                        {reads: "source", ifAbsent: fails, source: documented},
	"aws_secretsmanager_secret":            {lookedUpBy: "name", source: measuredOnAWS},
	"aws_secretsmanager_secret_version":    {sensitive: "secret_string", lookedUpBy: "secret_id=name", finds: "aws_secretsmanager_secret", source: documented},
	"aws_security_group":                   {lookedUpBy: "name", isTagged: true, within: "vpc_id", source: measuredOnAWS},
	"aws_security_groups":                  {isTagged: true, finds: "aws_security_group", ifAbsent: isEmpty, within: "vpc_id", source: measuredOnAWS},
	"aws_sfn_state_machine":                {lookedUpBy: "name", source: documented},
	"aws_sns_topic":                        {lookedUpBy: "name", source: documented},
	"aws_sqs_queue":                        {computed: "url", lookedUpBy: "name", source: measuredOnAWS},
	"aws_ssm_parameter":                    {sensitive: "value", lookedUpBy: "name", source: measuredOnAWS},
	"aws_subnet":                           {isTagged: true, ifAbsent: fails, within: "vpc_id", source: measuredOnAWS},
	"aws_subnets":                          {isTagged: true, finds: "aws_subnet", ifAbsent: isEmpty, within: "vpc_id", source: measuredOnAWS},
	"aws_vpc":                              {computed: "default_route_table_id default_security_group_id main_route_table_id", isTagged: true, ifAbsent: fails, isParent: true, source: measuredOnAWS},
	"aws_vpc_endpoint":                     {ifAbsent: fails, source: documented},
	"aws_vpcs":                             {isTagged: true, finds: "aws_vpc", ifAbsent: isEmpty, source: documented},
	"aws_wafv2_web_acl":                    {lookedUpBy: "name scope", source: documented},
	"azuread_group":                        {ifAbsent: fails, source: documented},
	"azuread_service_principal":            {ifAbsent: fails, source: documented},
	"azurerm_api_management":               {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_app_service":                  {ifAbsent: fails, source: documented},
	"azurerm_application_gateway":          {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_application_insights":         {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_container_registry":           {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_cosmosdb_account":             {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_data_factory":                 {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_dns_zone":                     {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_eventhub_namespace":           {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_firewall":                     {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_function_app":                 {ifAbsent: fails, source: documented},
	"azurerm_function_app_host_keys":       {ifAbsent: fails, source: documented},
	"azurerm_key_vault":                    {computed: "vault_uri", lookedUpBy: "name", uniqueIn: inWorld, isParent: true, source: documented},
	"azurerm_key_vault_certificate":        {lookedUpBy: "name", within: "key_vault_id", uniqueIn: inWorld, source: documented},
	"azurerm_key_vault_key":                {lookedUpBy: "name", within: "key_vault_id", uniqueIn: inWorld, source: documented},
	"azurerm_key_vault_secret":             {lookedUpBy: "name", within: "key_vault_id", uniqueIn: inWorld, source: documented},
	"azurerm_kubernetes_cluster":           {computed: "kube_config kube_admin_config kube_config_raw fqdn", lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_lb":                           {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_linux_function_app":           {ifAbsent: fails, source: documented},
	"azurerm_linux_web_app":                {ifAbsent: fails, source: documented},
	"azurerm_log_analytics_workspace":      {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_management_group":             {ifAbsent: fails, source: documented},
	"azurerm_monitor_action_group":         {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_mssql_server":                 {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_nat_gateway":                  {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_network_security_group":       {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_postgresql_flexible_server":   {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_private_dns_zone":             {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_public_ip":                    {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_redis_cache":                  {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_resource_group":               {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"azurerm_resources":                    {ifAbsent: isEmpty, source: documented},
	"azurerm_route_table":                  {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_service_plan":                 {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_servicebus_namespace":         {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_storage_account":              {lookedUpBy: "name", uniqueIn: inWorld, source: documented},
	"azurerm_storage_blob":                 {reads: "source", source: documented},
	"azurerm_storage_container":            {ifAbsent: fails, source: documented},
	"azurerm_subnet":                       {lookedUpBy: "name virtual_network_name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_subscription":                 {ifAbsent: fails, source: documented},
	"azurerm_user_assigned_identity":       {computed: "principal_id client_id", lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"azurerm_virtual_network":              {lookedUpBy: "name resource_group_name", uniqueIn: inAccount, source: documented},
	"digitalocean_kubernetes_cluster":      {computed: "endpoint kube_config", lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_artifact_registry_repository":  {lookedUpBy: "repository_id", source: documented},
	"google_bigquery_dataset":              {lookedUpBy: "dataset_id", uniqueIn: inAccount, source: documented},
	"google_compute_address":               {ifAbsent: fails, source: documented},
	"google_compute_global_address":        {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_compute_instance":              {ifAbsent: fails, source: documented},
	"google_compute_network":               {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_compute_router":                {ifAbsent: fails, source: documented},
	"google_compute_subnetwork":            {lookedUpBy: "name", source: documented},
	"google_container_cluster":             {computed: "endpoint", lookedUpBy: "name", source: documented},
	"google_dns_managed_zone":              {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_kms_crypto_key":                {ifAbsent: fails, source: documented},
	"google_kms_key_ring":                  {lookedUpBy: "name location", uniqueIn: inAccount, source: documented},
	"google_project":                       {computed: "number", ifAbsent: fails, source: documented},
	"google_pubsub_topic":                  {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_secret_manager_secret":         {lookedUpBy: "secret_id", uniqueIn: inAccount, source: documented},
	"google_secret_manager_secret_version": {lookedUpBy: "secret=secret_id", finds: "google_secret_manager_secret", uniqueIn: inAccount, source: documented},
	"google_service_account":               {computed: "unique_id", lookedUpBy: "account_id", uniqueIn: inAccount, source: documented},
	"google_sql_database_instance":         {lookedUpBy: "name", uniqueIn: inAccount, source: documented},
	"google_storage_bucket":                {lookedUpBy: "name", uniqueIn: inWorld, source: documented},
	"google_storage_bucket_object":         {reads: "source", source: documented},
	"hcp_vault_cluster":                    {computed: "vault_public_endpoint_url vault_private_endpoint_url", source: documented},
	"helm_release":                         {reads: "chart", source: documented},
	"kind_cluster":                         {computed: "endpoint", source: documented},
	"kubernetes_manifest":                  {needsServer: true, source: measuredOnTofu},
	"kustomization_build":                  {reads: "path", source: documented},
	"local_file":                           {reads: "source", writes: "filename", source: documented},
	"local_sensitive_file":                 {writes: "filename", source: documented},
	"random_id":                            {computed: "hex dec b64_url b64_std", source: measuredOnTofu},
	"random_integer":                       {computed: "result", source: measuredOnTofu},
	"random_password":                      {sensitive: "result bcrypt_hash", computed: "result", source: measuredOnTofu},
	"random_shuffle":                       {computed: "result", source: measuredOnTofu},
	"random_string":                        {computed: "result", source: measuredOnTofu},
	"random_uuid":                          {computed: "result", source: measuredOnTofu},
	"template_dir":                         {reads: "source_dir", source: documented},
	"terraform_remote_state":               {ifAbsent: fails, source: measuredOnTofu},
	"tls_private_key":                      {sensitive: "private_key_pem private_key_openssh private_key_pem_pkcs8", computed: "private_key_pem public_key_pem public_key_openssh", source: measuredOnTofu},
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
	// account and region are the settings that pick them, the strongest first. "a.b" is an argument of a nested block, and
	// "$A" is a variable that Terragrunt sets. An argument of the same name on a resource outranks them.
	account, region names
	// checked are the settings that it tries out when it starts, so that a made-up value stops the plan.
	checked names
	// findsOneBy is the argument with which a data source that has no row asks for one object, and fails if there is none.
	findsOneBy string
	source     factSource
}

var providers = map[string]providerFacts{
	"aws":          {computed: "id arn", account: "allowed_account_ids assume_role.role_arn $TG_IAM_ASSUME_ROLE profile $AWS_PROFILE", region: "region $AWS_REGION $AWS_DEFAULT_REGION", checked: "region assume_role.role_arn allowed_account_ids", source: measuredOnAWS},
	"azuread":      {computed: "id object_id", source: documented},
	"azurerm":      {computed: "id", account: "subscription_id $ARM_SUBSCRIPTION_ID", checked: "subscription_id tenant_id client_id client_secret", findsOneBy: "name", source: documented},
	"cloudflare":   {computed: "id", source: documented},
	"digitalocean": {computed: "id", source: documented},
	"github":       {computed: "id", source: documented},
	"google":       {computed: "id self_link", account: "project $GOOGLE_PROJECT", region: "location region $GOOGLE_REGION", checked: "credentials", source: documented},
	"hcloud":       {computed: "id", source: documented},
	"kubectl":      {configFile: "config_path", source: documented},
	"kubernetes":   {server: "host", configFile: "config_path", source: documented},
	"null":         {computed: "id", source: measuredOnTofu},
	"oci":          {computed: "id", source: documented},
	"postgresql":   {server: "host", source: documented},
	"random":       {computed: "id", source: measuredOnTofu},
	"terraform":    {computed: "id", source: measuredOnTofu},
	"vault":        {server: "address", source: measuredOnTofu},
}

// offlineDataSources ask no server, although their provider has one.
const offlineDataSources names = "vault_policy_document"

// renderingDataSources turn their arguments into text for a resource, and ask no server.
const renderingDataSources names = "aws_iam_policy_document cloudinit_config google_iam_policy template_cloudinit_config template_file vault_policy_document"

// passedOnSettings are those that a provider adds to each resource.
const passedOnSettings names = "default_tags default_labels"

// referenceArguments name, in any resource of a provider, an object that must exist before the resource can be created.
// No row is measured, so they only ever lower a finding to an info.
var referenceArguments = map[string]names{
	"aws": `vpc_id vpc.vpc_id subnet_id subnet_ids subnets vpc_zone_identifier vpc_config.subnet_ids network_configuration.subnets
		security_group_id source_security_group_id security_group_ids security_groups vpc_security_group_ids vpc_config.security_group_ids
		network_configuration.security_groups route_table_id route_table_ids gateway_id nat_gateway_id transit_gateway_id
		transit_gateway_attachment_id zone_id certificate_arn load_balancer_arn listener_arn target_group_arn target_group_arns
		peer_vpc_id peer_transit_gateway_id share_arn policy_arn db_subnet_group_name role`,
	"azurerm": `resource_group_name resource_group_id virtual_network_name virtual_network_id subnet_id vnet_subnet_id ip_configuration.subnet_id
		default_node_pool.vnet_subnet_id key_vault_id kubernetes_cluster_id service_plan_id storage_account_id log_analytics_workspace_id scope`,
	"google": "project network subnetwork network_interface.network network_interface.subnetwork cluster managed_zone key_ring router",
}

// defaultedReferences are those for which an empty string picks a default, such as the default VPC.
const defaultedReferences names = "vpc_id subnet_id db_subnet_group_name project network subnetwork"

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
