// Package cli holds what every command shares: exit statuses, --version, JSON reports, and the match and link flags.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/plumbing/version"
)

// The exit statuses.
const (
	Done     = 0
	Failed   = 1
	BadUsage = 2
)

type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

// Usage marks an error as the caller's wrong use of a command. It keeps nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// By default cobra refuses to run a program that was started by a double click on Windows.
func init() { cobra.MousetrapHelpText = "" }

// Main runs a command on the process's arguments, with a context that SIGINT and SIGTERM end, and exits.
func Main(root *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := Execute(ctx, root, os.Args[1:])
	stop()
	os.Exit(status)
}

// CollectSooner halves the garbage that a server's heap may hold, unless GOGC is set. A tick makes none and quic-go
// little, so the extra collections cost next to nothing.
func CollectSooner() {
	const gcPercent = 50
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}

// Execute runs a command and returns its exit status. A failure is one line on the command's standard error.
func Execute(ctx context.Context, root *cobra.Command, args []string) int {
	root.Version = version.String()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetArgs(append([]string{}, args...))

	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return Done
	}

	if _, usage := errors.AsType[usageError](err); usage || !parsed {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %v (see %s --help)\n", root.Name(), err, command.CommandPath())
		return BadUsage
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n", root.Name(), err)
	return Failed
}

// PrintJSON writes a report as one line.
func PrintJSON[T any](out io.Writer, report T) error { return json.NewEncoder(out).Encode(report) }
