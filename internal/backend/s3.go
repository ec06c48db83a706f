package backend

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tglint/internal/partial"
)

const standardPartition = "aws"

type partition struct{ name, regionPrefix string }

// otherPartitions each have bucket names of their own.
var otherPartitions = []partition{
	{"aws-cn", "cn-"},
	{"aws-us-gov", "us-gov-"},
	{"aws-eusc", "eusc-"},
	{"aws-iso", "us-iso-"},
	{"aws-iso-b", "us-isob-"},
	{"aws-iso-e", "eu-isoe-"},
	{"aws-iso-f", "us-isof-"},
}

func isPartition(service string) bool {
	return service == standardPartition || slices.ContainsFunc(otherPartitions, func(p partition) bool { return p.name == service })
}

func locateS3(c Config) Address {
	bucket, key := c.get("bucket"), c.get("key")
	a := Address{Backend: "s3", Service: c.s3Service(), Container: bucket, Key: required(key), Incomplete: bucket == "" || key == ""}
	if !c.inDefaultWorkspace() {
		prefix, isSet := c.Settings["workspace_key_prefix"]
		if !isSet {
			prefix.Text = "env:"
		}
		a.Key = path.Join(prefix.Text, c.workspace(), a.Key)
	}
	return a
}

func (c Config) s3Region() string { return c.get("region", "AWS_REGION", "AWS_DEFAULT_REGION") }

// s3Service returns the host of a service that is not Amazon's, or else the partition.
func (c Config) s3Service() string {
	host := hostOf(cmp.Or(c.get("endpoints.s3"), c.get("endpoint", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL")))
	isAmazon := strings.HasSuffix(strings.TrimSuffix(host, ".cn"), ".amazonaws.com")
	if host != "" && !isAmazon {
		return host
	}
	for _, p := range otherPartitions {
		if strings.HasPrefix(c.s3Region(), p.regionPrefix) || strings.Contains(host, "."+p.regionPrefix) {
			return p.name
		}
	}
	return standardPartition
}

// InOtherPartitions reports whether two s3 backends name regions of two AWS partitions, and so share no bucket.
func InOtherPartitions(a, b Config) bool {
	namesPartition := func(c Config) bool {
		return c.Type == "s3" && c.s3Region() != "" && !partial.StartsUnknown(c.s3Region()) && isPartition(c.s3Service())
	}
	return namesPartition(a) && namesPartition(b) && a.s3Service() != b.s3Service()
}
