package diag

// Reason says why something could not be decided offline.
type Reason string

// The reasons, as they appear in JSON.
const (
	RemoteModule     Reason = "remote-module"
	UnreadableModule Reason = "unreadable-module"
	RemoteStack      Reason = "remote-stack"
	UnsetEnv         Reason = "unset-env"
	MissingFile      Reason = "missing-file"
	OutsideFile      Reason = "outside-repository"
	CloudLookup      Reason = "cloud-lookup"
	Command          Reason = "command"
	RuntimeValue     Reason = "runtime-value"
	UnknownFunction  Reason = "unknown-function"
	UnknownPath      Reason = "unknown-path"
	Environment      Reason = "environment"
	Template         Reason = "template"
	LargeValue       Reason = "large-value"
	Check            Reason = "check"
)

// Undecided is something that tglint could not settle, and the units that it touches.
type Undecided struct {
	Reason  Reason
	Message string
	Units   []string
}

// NotSet is the message of an UnsetEnv.
func NotSet(variable string) string { return variable + " is not set" }

// IsAboutUnset reports whether it is for want of a variable.
func (u Undecided) IsAboutUnset(variable string) bool {
	return u.Reason == UnsetEnv && u.Message == NotSet(variable)
}

// Masked stands in for a value that must not reach a log.
const Masked = "(sensitive)"
