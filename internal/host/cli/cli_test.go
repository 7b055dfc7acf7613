package cli

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestADoubleClickIsNotRefused(t *testing.T) {
	if cobra.MousetrapHelpText != "" {
		t.Errorf("on Windows a double click prints %q and exits", cobra.MousetrapHelpText)
	}
}
