// Package backend works out which state the settings of a Terraform backend lead to.
package backend

import (
	"cmp"
	"path"
	"strings"

	"tglint/internal/partial"
)

// Address identifies a state. It holds only what the backend goes by: no credential, no transport option, and no
// difference between a default and its written form. Any text in it may hold a partial.Unknown.
//
// The zero Address is that of a local state inside a working copy, which no other unit can reach.
type Address struct {
	// Backend is the backend's type. A cloud block has "remote", since both reach the same workspaces.
	Backend string
	// Service is the host, cluster, cloud or AWS partition. It is "" where the environment picks it.
	Service string
	// Container is the bucket, database, namespace or organization. It is "" where the environment or the command line gives it.
	Container string
	// Key names the state within the container, and includes the workspace.
	Key string
	// Incomplete is set if settings are given at init that the tree does not show. Equal addresses may then be two states.
	Incomplete bool
}

// UnknownAddress is the address of a state of which nothing is known.
var UnknownAddress = Address{Backend: partial.Unknown, Key: partial.Unknown, Incomplete: true}

// IsZero reports whether the state has no place outside a working copy.
func (a Address) IsZero() bool { return a == Address{} }

// IsKnown reports whether no part of the address is unknown.
func (a Address) IsKnown() bool {
	return partial.IsKnown(a.Backend) && partial.IsKnown(a.Service) && partial.IsKnown(a.Container) && partial.IsKnown(a.Key)
}

// Relation is how two addresses compare.
type Relation uint8

// The relations.
const (
	// Same addresses agree in all that both name. An unknown service or container is taken to equal one that looks alike.
	Same Relation = iota
	// Different addresses name two states.
	Different
	// OtherService addresses differ only in the service, and one server can have two names.
	OtherService
	// UnknownContainer addresses have one key, and an unknown part of a service or container decides.
	UnknownContainer
	// UnknownKey addresses are decided by an unknown part of a key.
	UnknownKey
)

// Compare tells whether two addresses lead to one state in the same environment.
func Compare(a, b Address) Relation {
	service, container := compareOptional(a.Service, b.Service), compareOptional(a.Container, b.Container)
	switch {
	case !partial.MayEqual(a.Backend, b.Backend) || !mayOverlap(a.Key, b.Key) || container == Different:
		return Different
	case service == Different && isPartition(a.Service) && isPartition(b.Service):
		return Different
	case service == Different:
		return OtherService
	case !partial.IsKnown(a.Key) || !partial.IsKnown(b.Key):
		return UnknownKey
	case service != Same || container != Same:
		return UnknownContainer
	}
	return Same
}

// compareOptional compares parts that may be left to the environment, which can give what the other side writes down.
func compareOptional(a, b string) Relation {
	switch {
	case a == b || a == "" || b == "":
		return Same
	case mayOverlap(a, b):
		return UnknownContainer
	}
	return Different
}

// mayOverlap reports whether some values of the unknown parts make two texts equal.
func mayOverlap(a, b string) bool {
	if partial.IsKnown(a) || partial.IsKnown(b) {
		return partial.MayEqual(a, b)
	}
	// The unknown part of each can hold the whole middle of the other, so only the ends can disagree.
	as, bs := strings.Split(a, partial.Unknown), strings.Split(b, partial.Unknown)
	aEnd, bEnd := as[len(as)-1], bs[len(bs)-1]
	startsAgree := strings.HasPrefix(as[0], bs[0]) || strings.HasPrefix(bs[0], as[0])
	return startsAgree && (strings.HasSuffix(aEnd, bEnd) || strings.HasSuffix(bEnd, aEnd))
}

// String writes the address for people, as in s3://states/prod/db. Use Config.Masked first if a setting may be secret.
func (a Address) String() string { return partial.Show(a.text()) }

func (a Address) text() string {
	switch a.Backend {
	case "", "local":
		return a.Key
	case "http":
		return a.Service + a.Key
	case "pg", "consul", "remote":
		return a.Backend + "://" + path.Join(cmp.Or(a.Service, partial.Unknown), a.Container, a.Key)
	case partial.Unknown:
		return partial.Unknown
	}
	scheme := a.Backend
	if scheme == "gcs" {
		scheme = "gs"
	}
	text := scheme + "://" + cmp.Or(a.Container, partial.Unknown) + "/" + a.Key
	if !isPublicCloud(a.Service) {
		text += " on " + a.Service
	}
	return text
}

func isPublicCloud(service string) bool {
	return service == "" || service == standardPartition || service == googleStorage || service == azurePublic
}
