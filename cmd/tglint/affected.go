package main

import "errors"

func (c *invocation) affected() (int, error) { return exitTrouble, errors.ErrUnsupported }
