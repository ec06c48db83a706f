package main

import "errors"

func (c *invocation) uses() (int, error) { return exitTrouble, errors.ErrUnsupported }
