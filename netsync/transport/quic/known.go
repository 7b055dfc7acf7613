package quic

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/natefinch/atomic"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

const (
	maxKnownServersBytes = 4 << 20
	byAuthority          = "ca"
	knownServersHeader   = `# Servers that you have joined: HOST:PORT, then the fingerprint of its key, or
# "ca" if an authority vouches for it. Delete a line to forget that server.
version 1`
)

// knownServers is a file that people edit. Rewriting it keeps their comments.
type knownServers struct {
	lines   []string
	servers map[string]knownServer
}

type knownServer struct {
	key  string // a fingerprint, or byAuthority
	line int    // from 1
}

// serverName is the one spelling of an address.
func serverName(host string, port uint16) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return netip.AddrPortFrom(ip.Unmap(), port).String()
	}
	return net.JoinHostPort(strings.TrimRight(strings.ToLower(host), "."), strconv.Itoa(int(port)))
}

func loadKnownServers(path string) (knownServers, error) {
	data, err := files.Read(path, maxKnownServersBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return knownServers{}, err
	}
	file, err := parseKnownServers(data)
	if err != nil {
		return knownServers{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func parseKnownServers(data []byte) (knownServers, error) {
	text := strings.TrimRightFunc(files.Text(data), isBlank)
	if text == "" {
		text = knownServersHeader
	}
	file := knownServers{lines: strings.Split(text, "\n"), servers: map[string]knownServer{}}
	for i, line := range file.lines {
		if err := file.parseLine(line, i+1); err != nil {
			return knownServers{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return file, nil
}

// isBlank includes the invisible characters that come with pasted text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func (k knownServers) parseLine(line string, number int) error {
	line, _, _ = strings.Cut(line, "#")
	fields := strings.FieldsFunc(line, isBlank)
	switch {
	case len(fields) == 0:
		return nil
	case len(fields) != 2:
		return errors.New(`expected HOST:PORT and then a fingerprint or "ca"; correct the line or delete it`)
	case strings.EqualFold(fields[0], "version"):
		if fields[1] != "1" {
			return fmt.Errorf("the file is of version %.20q, and this program reads version 1; update the program", fields[1])
		}
		return nil
	}

	host, port, err := splitAddress(fields[0])
	if err != nil {
		return err
	}
	// A pin under a name that nobody can dial would protect nothing.
	undiallable := func(r rune) bool {
		return r > unicode.MaxASCII || strings.ContainsRune(`"',;`, r) || unicode.IsControl(r)
	}
	if strings.ContainsFunc(host, undiallable) {
		return fmt.Errorf("%.80q is not a host name", host)
	}

	key := strings.ToLower(fields[1])
	if key != byAuthority {
		key, err = parseFingerprint(key)
		if err != nil {
			return err
		}
	}

	name := serverName(host, port)
	if earlier, ok := k.servers[name]; ok && earlier.key != key {
		return fmt.Errorf("line %d gives %s another key; delete one of them", earlier.line, name)
	}
	k.servers[name] = knownServer{key: key, line: number}
	return nil
}

var knownServersMutex sync.Mutex

// saveKnownServer pins a new server, or marks one as vouched for. It reads the
// file afresh, since another client may have written it during the handshake.
func saveKnownServer(path, name, key string) error {
	knownServersMutex.Lock()
	defer knownServersMutex.Unlock()
	file, err := loadKnownServers(path)
	if err != nil {
		return err
	}

	known, ok := file.servers[name]
	if known.key == key {
		return nil
	}
	if ok && key != byAuthority {
		return distrust("line %d of %s now gives it another key", known.line, path)
	}

	var text bytes.Buffer
	for i, line := range file.lines {
		one := knownServers{servers: map[string]knownServer{}}
		if ok && one.parseLine(line, i+1) == nil && one.servers[name].key != "" {
			text.WriteString("# replaced by a certificate: ")
		}
		text.WriteString(line + "\n")
	}
	text.WriteString(name + " " + key + "\n")

	if _, err := parseKnownServers(text.Bytes()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomic.WriteFile(path, &text)
}
