package main

import "github.com/spf13/pflag"

// clientProcessFlag is how an editor names its own process to a language server, as the protocol spells it.
const clientProcessFlag = "clientProcessId"

func addClientProcessFlag(set *pflag.FlagSet) {
	set.Int(clientProcessFlag, 0, "")
	_ = set.MarkHidden(clientProcessFlag)
}

func (f *flags) clientProcess() int {
	id, _ := f.set.GetInt(clientProcessFlag)
	return id
}
