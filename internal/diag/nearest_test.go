package diag

import (
	"slices"
	"testing"
)

func TestOnlyCloseNamesAreSuggested(t *testing.T) {
	for _, pair := range [][2]string{
		{"vcp", "vpc"}, {"idd", "id"}, {"vp", "vpc"}, {"bd", "db"}, {"nmae", "name"}, {"VPC-ID", "vpc_id"}, {"vpcid", "vpc_id"}, {"vpc_ip", "vpc_id"},
		{"subnet_id", "subnet_ids"}, {"private_subnets", "private_subnet_ids"}, {"enviroment", "environment"}, {"envirnmnt", "environment"},
		{"dbIamId", "db_iam_id"}, {"databse", "database"}, {"prod/vcp", "prod/vpc"}, {"regoin", "region"}, {"bucket_nm", "bucket_name"},
	} {
		if got := Nearest(pair[0], []string{"other", pair[1]}); got != pair[1] {
			t.Errorf("%s suggests %q, want %s", pair[0], got, pair[1])
		}
	}
	for _, pair := range [][2]string{
		{"db", "s3"}, {"db", "lb"}, {"eks", "ebs"}, {"a", "b"}, {"id", "arn"}, {"dev", "prod"}, {"app-dev", "app-prod"}, {"db_host", "lb_host"},
		{"live/eu-west-1/dev/vpc", "live/eu-west-1/prod/vpc"}, {"live/prod/network", "live/nonprod/network"}, {"us-east-1", "us-east-2"},
		{"mimir_listening_port", "minio_listening_port"}, {"public_subnet_ids", "private_subnet_ids"}, {"name", "zone"}, {"egress", "ingress"},
		{"kms_key_id", "kms_key_arn"}, {"", "id"}, {"_id", "a_ip"},
	} {
		if got := Nearest(pair[0], pair[1:]) + Nearest(pair[1], pair[:1]); got != "" {
			t.Errorf("%s and %s are taken for each other", pair[0], pair[1])
		}
	}
}

func TestRelatedNamesComeFirst(t *testing.T) {
	got := RelatedFirst("sg_local_id", []string{"azs", "dns_zone_id", "name", "sg_global_id"})
	if want := []string{"sg_global_id", "dns_zone_id", "azs", "name"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
