package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// anyFile stands for what a program puts into a folder.
const anyFile = "*"

// outputsOf lists the files that a common program for building, packing or downloading writes.
func outputsOf(name string, args []string) []string {
	words := operands(args)
	startsWith := func(command ...string) bool {
		return len(words) >= len(command) && slices.Equal(words[:len(command)], command)
	}
	switch {
	case name == "zip":
		return zipArchive(args)
	case name == "tar" && len(args) > 1 && isCreatingTar(args[0]) && args[1] != "-":
		return args[1:2]
	case name == "go" && startsWith("build") && !slices.Contains(args, "-C"), name == "curl":
		return flagValues(args, "-o", "--output")
	case name == "wget":
		return flagValues(args, "-O", "--output-document")
	case name == "sops":
		return flagValues(args, "--output")
	case name == "openssl":
		return flagValues(args, "-out", "-keyout")
	case name == "ssh-keygen" && slices.Contains(args, "-t"):
		return withSuffixes(flagValues(args, "-f"), "", ".pub")
	case (name == "pip" || name == "pip3") && startsWith("install"):
		return withSuffixes(flagValues(args, "-t", "--target"), "/"+anyFile)
	case name == "aws" && startsWith("s3", "cp"):
		return downloadedFile(args, words[2:])
	case name == "gsutil" && startsWith("cp"):
		return downloadedFile(args, words[1:])
	}
	return nil
}

// zipArchive returns the first operand, unless a flag before it takes a value or keeps zip from writing.
func zipArchive(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") })
	switch {
	case i < 0 || args[i] == "-" || hasShortFlag(args[:i], "bdinOPstTxZ"):
		return nil
	case filepath.Ext(args[i]) == "":
		return []string{args[i] + ".zip"}
	}
	return args[i : i+1]
}

// isCreatingTar takes the first argument, such as -czf, which the archive follows.
func isCreatingTar(letters string) bool {
	return !strings.HasPrefix(letters, "--") && strings.Contains(letters, "c") && strings.HasSuffix(letters, "f")
}

// downloadedFile takes the operands of a copy from a bucket.
func downloadedFile(args, words []string) []string {
	isRecursive := hasShortFlag(args, "rR") || slices.Contains(args, "--recursive")
	if isRecursive || len(words) < 2 || !strings.Contains(words[0], "://") || strings.Contains(words[1], "://") || len(filepath.Ext(words[1])) < 2 {
		return nil
	}
	return words[1:2]
}

// flagValues returns what follows each of some flags, as the next argument or after "=". It leaves out "-", the standard output.
func flagValues(args []string, flags ...string) (values []string) {
	for i, arg := range args {
		flag, value, isJoined := strings.Cut(arg, "=")
		if !isJoined && i+1 < len(args) {
			value = args[i+1]
		}
		if slices.Contains(flags, flag) && value != "" && value != "-" {
			values = append(values, value)
		}
	}
	return values
}

func withSuffixes(paths []string, suffixes ...string) (all []string) {
	for _, path := range paths {
		for _, suffix := range suffixes {
			all = append(all, path+suffix)
		}
	}
	return all
}
