package host

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// Target is a server to join.
type Target struct {
	Address, Fingerprint, Password string
	// RejoinKey, if set, asks for the player of an earlier connection.
	RejoinKey string
}

// ParseTarget reads HOST:PORT or HOST:PORT#FINGERPRINT. fingerprint is one that was given separately, or "".
func ParseTarget(join, fingerprint, password string) (Target, error) {
	address, pinned, hasPin := strings.Cut(strings.TrimSpace(join), "#")
	_, port, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil || number == 0 {
		return Target{}, fmt.Errorf("%.80q is not a server: write HOST:PORT or HOST:PORT#FINGERPRINT, with a port from 1 to 65535", join)
	}
	if hasPin && pinned == "" {
		return Target{}, errors.New("the join string has no fingerprint after its #: copy all of it")
	}
	if hasPin && fingerprint != "" && !strings.EqualFold(pinned, fingerprint) {
		return Target{}, errors.New("the join string and --fingerprint name different keys: give only one")
	}
	return Target{Address: address, Fingerprint: cmp.Or(pinned, fingerprint), Password: password}, nil
}
