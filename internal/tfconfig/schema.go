package tfconfig

import (
	"tglint/internal/terragrunt"
	"tglint/parser"
)

// blockSchema says what one type of block may hold.
type blockSchema struct {
	labels    []string
	arguments arguments
	blocks    blocks
	// isOpen is set if a provider, a backend or a called module defines more arguments. allowsAnyBlock adds nested blocks.
	isOpen, allowsAnyBlock bool
	// isUnchecked is set for a block with a language of its own.
	isUnchecked bool
	// isSingle is set if the enclosing block takes at most one.
	isSingle bool
	// only is the engine that has the block, or AnyEngine.
	only terragrunt.Engine
}

type argumentSchema struct {
	kind       argumentKind
	isRequired bool
	only       terragrunt.Engine
}

type (
	arguments map[string]argumentSchema
	blocks    map[string]*blockSchema
)

// argumentKind says how Terraform reads an argument.
type argumentKind uint8

const (
	expression argumentKind = iota
	// metaExpression is evaluated once for the whole block, and so cannot use count or each.
	metaExpression
	constant
	// constantInTerraform is an expression in OpenTofu.
	constantInTerraform
	// dependencies is a list of references to whole objects.
	dependencies
	// attributeNames is the list of ignore_changes.
	attributeNames
	// unevaluated is a keyword, a type or an address, which the check of its block reads.
	unevaluated
	reserved
)

var (
	uncheckedBlock = &blockSchema{isUnchecked: true}
	// providerDefinedBlock is a block within a resource or a provider, of which only the provider has the schema.
	providerDefinedBlock = &blockSchema{isOpen: true, allowsAnyBlock: true, blocks: blocks{}}
	dynamicBlock         = &blockSchema{
		labels:    []string{"type"},
		arguments: arguments{"for_each": {isRequired: true}, "iterator": {kind: unevaluated}, "labels": {}},
		blocks:    blocks{"content": providerDefinedBlock},
	}
	conditionBlock  = &blockSchema{arguments: arguments{"condition": {isRequired: true}, "error_message": {isRequired: true}}}
	connectionBlock = &blockSchema{isOpen: true, isSingle: true}

	provisionerBlock = &blockSchema{
		labels: []string{"type"}, isOpen: true, allowsAnyBlock: true,
		arguments: arguments{"when": {kind: unevaluated}, "on_failure": {kind: unevaluated}},
		blocks:    blocks{"connection": connectionBlock},
	}
	resourceArguments = arguments{
		"count": {kind: metaExpression}, "for_each": {kind: metaExpression}, "provider": {kind: unevaluated}, "depends_on": {kind: dependencies},
	}
	enabledArgument = argumentSchema{kind: metaExpression, only: terragrunt.OpenTofu}

	resourceBlock = &blockSchema{
		labels: []string{"type", "name"}, isOpen: true, allowsAnyBlock: true, arguments: resourceArguments,
		blocks: blocks{"dynamic": dynamicBlock, "connection": connectionBlock, "provisioner": provisionerBlock, "lifecycle": {
			isSingle: true,
			arguments: arguments{
				"create_before_destroy": {kind: constant}, "prevent_destroy": {kind: constantInTerraform}, "destroy": {},
				"ignore_changes": {kind: attributeNames}, "replace_triggered_by": {kind: unevaluated}, "enabled": enabledArgument,
			},
			blocks: blocks{
				"precondition": conditionBlock, "postcondition": conditionBlock, "action_trigger": {isUnchecked: true, only: terragrunt.Terraform},
			},
		}},
	}
	dataBlock = &blockSchema{
		labels: []string{"type", "name"}, isOpen: true, allowsAnyBlock: true, arguments: resourceArguments,
		blocks: blocks{"dynamic": dynamicBlock, "lifecycle": {
			isSingle: true, arguments: arguments{"enabled": enabledArgument},
			blocks: blocks{"precondition": conditionBlock, "postcondition": conditionBlock},
		}},
	}
)

// fileSchema is the language of a .tf file, as the newest Terraform and OpenTofu have it.
var fileSchema = &blockSchema{blocks: blocks{
	"resource":  resourceBlock,
	"data":      dataBlock,
	"ephemeral": dataBlock,
	"locals":    {isOpen: true},
	"terraform": {
		arguments: arguments{"required_version": {kind: constant}, "experiments": {kind: unevaluated}, "language": {kind: unevaluated}},
		blocks: blocks{
			"backend": {labels: []string{"type"}, isUnchecked: true}, "cloud": uncheckedBlock, "required_providers": uncheckedBlock,
			"provider_meta": {labels: []string{"provider"}, isUnchecked: true},
			"encryption":    {isUnchecked: true, only: terragrunt.OpenTofu},
			"state_store":   {labels: []string{"type"}, isUnchecked: true, only: terragrunt.Terraform},
		},
	},
	"provider": {
		labels: []string{"name"}, isOpen: true, allowsAnyBlock: true, blocks: blocks{"dynamic": dynamicBlock},
		arguments: arguments{
			"alias": {kind: constant}, "version": {kind: constant}, "for_each": {kind: metaExpression, only: terragrunt.OpenTofu},
			"count": {kind: reserved}, "depends_on": {kind: reserved}, "source": {kind: reserved},
		},
	},
	"variable": {
		labels: []string{"name"}, blocks: blocks{"validation": conditionBlock},
		arguments: arguments{
			"type": {kind: unevaluated}, "default": {kind: constant}, "description": {kind: constant}, "sensitive": {kind: constant},
			"nullable": {kind: constant}, "ephemeral": {kind: constant}, "const": {kind: constant}, "deprecated": {kind: constant},
		},
	},
	"output": {
		labels: []string{"name"}, blocks: blocks{"precondition": conditionBlock},
		arguments: arguments{
			"value": {isRequired: true}, "description": {kind: constant}, "sensitive": {kind: constant}, "ephemeral": {kind: constant},
			"deprecated": {kind: constant}, "depends_on": {kind: dependencies}, "type": {kind: unevaluated, only: terragrunt.Terraform},
		},
	},
	"module": {
		labels: []string{"name"}, isOpen: true,
		arguments: arguments{
			"source": {kind: metaExpression, isRequired: true}, "version": {kind: metaExpression}, "count": {kind: metaExpression},
			"for_each": {kind: metaExpression}, "depends_on": {kind: dependencies}, "providers": {kind: unevaluated}, "ignore_nested_deprecations": {},
		},
		blocks: blocks{
			"_":         {isOpen: true, isSingle: true},
			"lifecycle": {isSingle: true, only: terragrunt.OpenTofu, arguments: arguments{"enabled": enabledArgument}},
		},
	},
	"moved": {arguments: arguments{"from": {kind: unevaluated, isRequired: true}, "to": {kind: unevaluated, isRequired: true}}},
	"import": {arguments: arguments{
		"to": {kind: unevaluated, isRequired: true}, "id": {}, "identity": {}, "provider": {kind: unevaluated}, "for_each": {kind: metaExpression},
	}},
	"removed": {
		arguments: arguments{"from": {kind: unevaluated, isRequired: true}},
		blocks: blocks{
			"lifecycle":   {isSingle: true, arguments: arguments{"destroy": {kind: constant}}},
			"provisioner": provisionerBlock, "connection": connectionBlock,
		},
	},
	"check":    {labels: []string{"name"}, blocks: blocks{"data": dataBlock, "assert": conditionBlock}},
	"language": {isUnchecked: true, only: terragrunt.OpenTofu},
	"action":   {labels: []string{"type", "name"}, isUnchecked: true, only: terragrunt.Terraform},
}}

// Syntax lists Terraform's blocks, which the parser needs for a .tf.json file.
var Syntax = func() parser.Schema {
	// Dynamic blocks nest to any depth, which no initializer can say.
	providerDefinedBlock.blocks["dynamic"] = dynamicBlock
	return fileSchema.syntax(map[*blockSchema]parser.Schema{})
}()

func (s *blockSchema) syntax(done map[*blockSchema]parser.Schema) parser.Schema {
	if done[s] == nil {
		done[s] = parser.Schema{}
		for name, inner := range s.blocks {
			done[s][name] = parser.BlockSchema{Labels: len(inner.labels), Blocks: inner.syntax(done)}
		}
	}
	return done[s]
}
