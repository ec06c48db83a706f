package terragrunt

import (
	"path/filepath"
	"strings"
)

// Engine is the program that Terragrunt runs a module with.
type Engine uint8

// The engines. With AnyEngine, Terragrunt takes OpenTofu if that is installed, and else Terraform.
const (
	AnyEngine Engine = iota
	OpenTofu
	Terraform
)

// EngineNamed returns the engine that a value of terraform_binary or TG_TF_PATH starts. A wrapper may start either.
func EngineNamed(program string) Engine {
	switch strings.TrimSuffix(filepath.Base(program), ".exe") {
	case "tofu":
		return OpenTofu
	case "terraform":
		return Terraform
	}
	return AnyEngine
}
