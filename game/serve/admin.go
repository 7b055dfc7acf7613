package serve

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// On the admin socket a client sends one line. The answer is a line "ok" or "error", then text up to the end.
const (
	adminSessions   = 4
	adminWait       = 2 * time.Second
	maxAnswerWait   = 2 * time.Minute
	maxAnswerBytes  = 8 << 20
	acceptRetryWait = 100 * time.Millisecond
)

func socketPath(settings *config.Config) string {
	return cmp.Or(settings.AdminSocket, filepath.Join(settings.StateDir, "admin.sock"))
}

// openAdminSocket fails only if the operator named the socket. If the default one cannot be opened, the server runs without.
func (h *host) openAdminSocket() error {
	listener, err := listenLocally(socketPath(h.settings))
	if err != nil && h.settings.AdminSocket != "" {
		return fmt.Errorf("cannot open the admin socket: %w", err)
	} else if err != nil {
		h.log.Warn("there is no admin socket: give admin-socket a free path of under 100 bytes", "error", err)
		return nil
	}

	var sessions sync.WaitGroup
	for range adminSessions {
		sessions.Go(func() { h.acceptAdmins(listener) })
	}
	h.closers = append(h.closers, func() {
		_ = listener.Close()
		sessions.Wait()
	})
	return nil
}

// acceptAdmins answers one connection at a time, until the listener closes.
func (h *host) acceptAdmins(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			h.answerAdmin(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(acceptRetryWait) // out of file descriptors, perhaps
		}
	}
}

// listenLocally replaces a socket that a killed server left, but not one that is in use, nor any other file.
func listenLocally(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
		if conn, err := net.DialTimeout("unix", path, adminWait); err == nil {
			_ = conn.Close()
			return nil, fmt.Errorf("another server is using %s", path)
		}
		_ = os.Remove(path) // if it stays, Listen says so
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func (h *host) answerAdmin(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(adminWait))
	// Only a whole line counts: if "ban 192.0.2.17" were cut short, it would ban someone else.
	line, err := bufio.NewReaderSize(conn, maxLineBytes).ReadSlice('\n')
	answer := ""
	if err == nil {
		answer, err = h.execute(string(line))
	} else if errors.Is(err, bufio.ErrBufferFull) {
		err = errLongLine
	}

	_ = conn.SetWriteDeadline(time.Now().Add(adminWait))
	if err != nil {
		fmt.Fprintf(conn, "error\n%v\n", err)
	} else {
		fmt.Fprintf(conn, "ok\n%s", answer)
	}
}

func askAdmin(path, line string) (string, error) {
	if len(line) >= maxLineBytes {
		return "", errLongLine
	}
	conn, err := net.DialTimeout("unix", path, adminWait)
	if err != nil {
		return "", fmt.Errorf("no server answers (%w): run this as its user, with its --config, --state-dir or --admin-socket", err)
	}
	defer conn.Close()

	_ = conn.SetDeadline(time.Now().Add(maxAnswerWait))
	if _, err := fmt.Fprintln(conn, line); err != nil {
		return "", err
	}
	reply, err := files.ReadAll(conn, maxAnswerBytes)
	status, text, _ := strings.Cut(string(reply), "\n")
	if err != nil || status == "ok" {
		return text, err
	}
	return "", errors.New(cmp.Or(strings.TrimSpace(text), "the server gave no answer"))
}

func adminCommand(settings *config.Config) *cobra.Command {
	var file string
	var help strings.Builder
	_ = printVerbs(&help) // a Builder cannot fail
	command := &cobra.Command{
		Use:     "admin [flags] [COMMAND [ARGUMENT...]]",
		Short:   "Send a console command to a server on this machine",
		Long:    "Send a console command to a server on this machine, or with none, each line of standard input.\n\n" + help.String(),
		Example: examples("admin status", "admin --state-dir /var/lib/arena drain"),
		RunE: func(command *cobra.Command, args []string) error {
			if file != "" {
				if err := settings.Load(file); err != nil {
					return err
				}
			}

			ask := func(line string) (string, error) { return askAdmin(socketPath(settings), line) }
			if len(args) == 0 {
				if failed := eachLine(command.InOrStdin(), command.OutOrStdout(), ask); failed > 0 {
					return fmt.Errorf("%d of the commands failed", failed)
				}
				return nil
			}

			for i, arg := range args {
				args[i] = strconv.Quote(arg)
			}
			answer, err := ask(strings.Join(args, " "))
			fmt.Fprint(command.OutOrStdout(), answer)
			return err
		},
	}
	command.Flags().StringVar(&file, "config", "", "the server's config `file`")
	command.Flags().AddFlag(settings.Flags.Lookup("state-dir"))
	command.Flags().AddFlag(settings.Flags.Lookup("admin-socket"))
	return command
}
