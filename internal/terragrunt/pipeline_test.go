package terragrunt_test

import (
	"fmt"
	"testing"

	"tglint/internal/terragrunt"
)

func TestFromPipeline(t *testing.T) {
	for pipeline, want := range map[string]string{
		"env:\n  TERRAGRUNT_VERSION: 0.90":                                                   "[0.90]",
		"- uses: gruntwork-io/terragrunt-action@v2\n  with: {tg_version: v0.58.3}":           "[0.58.3]",
		"inputs:\n  terragrunt-version:\n    description: such as 0.1.0\n    default: 1.0.6": "[1.0.6]",
		"variables:\n- name: terragruntVersion\n  value: 0.67.16":                            "[0.67.16]",
		"matrix:\n  terragrunt_version: [0.85.1, 1.0.6]":                                     "[0.85.1 1.0.6]",
		"run: |\n  # TG_VERSION=0.1.0\n  TG_VERSION=\"v0.69.1\"\n  terragrunt plan":          "[0.69.1]",
		"run: wget https://example.com/x/terragrunt/releases/download/v0.72.5/terragrunt":    "[0.72.5]",
		"image: devopsinfra/docker-terragrunt:aws-tf-1.9.8-tg-0.68.4":                        "[0.68.4]",
		"image: alpine/terragrunt:1.5.7":                                                     "[]",
		"# TERRAGRUNT_VERSION: 0.50.0\nname: Move to TERRAGRUNT_VERSION=0.60.0":              "[]",
		"with:\n  terragrunt_version: ${{ vars.RELEASE }}":                                   "[]",
		"env:\n  TG_VERSION: 1.2.3\nrun: ./telegram-bot":                                     "[]",
		"terragrunt_version: [":                                                              "[]",
	} {
		if got := fmt.Sprint(terragrunt.FromPipeline([]byte(pipeline))); got != want {
			t.Errorf("got %s, want %s for\n%s", got, want, pipeline)
		}
	}
}
