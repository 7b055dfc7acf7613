//go:build !linux

package site

import (
	"errors"
	"net"
)

func limitUnsent(*net.TCPConn) error { return errors.ErrUnsupported }
