package tfeval

// What is known of providers without their schemas. Each table is by the type of a resource or a data source.

// identifierAttributes are, besides id and arn, those that are surely text and never empty. Modules test them in a count.
var identifierAttributes = map[string][]string{
	"aws_caller_identity": {"account_id"},
	"aws_partition":       {"partition", "dns_suffix"},
	"aws_region":          {"name", "region"},
}

// sensitiveAttributes are those that the provider marks as sensitive.
var sensitiveAttributes = map[string][]string{
	"aws_db_instance":                   {"password"},
	"aws_iam_access_key":                {"secret", "ses_smtp_password_v4"},
	"aws_rds_cluster":                   {"master_password"},
	"aws_secretsmanager_secret_version": {"secret_string"},
	"aws_ssm_parameter":                 {"value"},
	"random_password":                   {"result", "bcrypt_hash"},
	"tls_private_key":                   {"private_key_pem", "private_key_openssh", "private_key_pem_pkcs8"},
}

// pathArguments are those that name a file or a folder which the provider opens.
var pathArguments = map[string][]string{
	"archive_file":                 {"source_dir", "source_file"},
	"aws_lambda_function":          {"filename"},
	"aws_lambda_layer_version":     {"filename"},
	"aws_s3_bucket_object":         {"source"},
	"aws_s3_object":                {"source"},
	"azurerm_storage_blob":         {"source"},
	"google_storage_bucket_object": {"source"},
	"helm_release":                 {"chart"},
	"kustomization_build":          {"path"},
	"local_file":                   {"source"},
	"template_dir":                 {"source_dir"},
}
